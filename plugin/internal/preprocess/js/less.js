// Less 2, 3 and 4.
'use strict'
const fs = require('fs')
const path = require('path')

// What inline JavaScript would have to name to get a different value on another run. Math.random is
// watched instead, since Ant Design's theme names it and never calls it.
const impure = /\b(Date|process|require|global|globalThis)\b/

/** @type {import('./types').Script} */
module.exports = async (task, find) => {
  const less = require(task.package)
  /** @type {import('./types').Result} */
  const result = {}
  /** @param {string} code */
  const inspect = code => {
    if ((task.options.javascriptEnabled || less.version[0] < 3) && code.match(/`[^`]*`/g)?.some(script => impure.test(script))) result.volatile = true
  }
  inspect(task.code)

  const manager = Object.assign(new less.FileManager(), {
    /** @param {string} name */
    supports(name) {
      const remote = /^(https?:)?\/\//.test(name)
      if (remote) result.volatile = true
      return !remote
    },
    supportsSync: () => true,
    /** @type {(name: string, dir: string, options: any) => Promise<object>} */
    async loadFile(name, dir, options) {
      const file = load(name, dir, options, 'less')
      if ('error' in file) throw file.error
      return file
    },
    /** @type {(name: string, dir: string, options: any) => object} */
    loadFileSync: (name, dir, options) => load(name, dir, options, options.rawBuffer ? 'exact' : 'less'),
  })
  /** @type {(name: string, dir: string, options: any, rule: string) => {error: object} | {filename: string, contents: string | Buffer}} */
  function load(name, dir, options, rule) {
    const isPlugin = options.ext === '.js' || options.mime === 'application/javascript'
    const from = [path.resolve(path.dirname(task.path), dir)]
    let file
    try {
      [file] = isPlugin ? [name, `${name}.js`].flatMap(each => find('exact', each, from)) : find(rule, name.replace(/[?#].*/, ''), from)
    } catch (/** @type {any} */ error) {
      return { error: { type: 'File', message: error.message } }
    }
    if (!file) return isPlugin ? less.FileManager.prototype.loadFileSync.call(manager, name, dir, options) : { error: { type: 'File', message: `cannot find "${name}"` } }
    if (!options.rawBuffer) inspect(file.code)
    return { filename: file.path, contents: options.rawBuffer ? fs.readFileSync(file.path) : file.code }
  }

  /** @param {string} [file] */
  const name = file => !file || path.resolve(file) === task.path ? '' : path.resolve(file)
  const { random } = Math
  Math.random = () => {
    result.volatile = true
    return random()
  }
  try {
    let plugins = /** @type {any} */ (null)
    const { css, map } = await less.render(task.code, {
      filename: task.path,
      ...task.options,
      plugins: [{ install: (/** @type {any} */ _, /** @type {any} */ all) => (plugins = all).addFileManager(manager) }],
      ...task.sourceMap && { sourceMap: { disableSourcemapAnnotation: true, sourceMapBasepath: '' } },
    })
    if (plugins.installedPlugins.length > 1) result.volatile = true
    const { mappings, sources = [] } = JSON.parse(map || '{}')
    return { ...result, code: css, mappings, sources: sources.map(name) }
  } catch (/** @type {any} */ error) {
    return { error: { text: error.message, path: name(error.filename), line: error.line || 0, column: Math.max(error.column || 0, 0) } }
  } finally {
    Math.random = random
  }
}
