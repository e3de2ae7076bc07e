// Less 2, 3 and 4.
'use strict'
const fs = require('fs')
const path = require('path')

// What inline JavaScript would have to name to get a different value on another run. Math.random is
// watched instead, since Ant Design's theme names it and never calls it.
const impure = /\b(Date|process|require|global|globalThis)\b/

/** Whether the task that is running has done something that may go differently on another run. */
let volatile = false

/** @type {Set<any>} */
const adapted = new Set()

/**
 * Watches inline JavaScript, and makes it cheaper. For each piece, Less puts every variable in `this`,
 * which is a third of its time for Ant Design's styles. A piece that cannot reach `this` is shown no variables.
 * @param {any} less
 */
function adaptJavaScript(less) {
  adapted.add(less)
  const { JavaScript, Variable } = less.tree
  const { evaluateJavaScript } = JavaScript.prototype
  const noFrames = { frames: { value: [{ variables: () => ({}) }] } }
  /** @type {(this: any, written: string, context: any) => unknown} */
  JavaScript.prototype.evaluateJavaScript = function (written, context) {
    const place = this.getIndex ? [this.getIndex(), this.fileInfo()] : [this.index, this.currentFileInfo]
    const code = written.replace(/@\{([\w-]+)\}/g, (_, name) => this.jsify(new Variable(`@${name}`, ...place).eval(context)))
    volatile ||= impure.test(code)
    if (code.includes('@{')) return evaluateJavaScript.call(this, written, context)
    return evaluateJavaScript.call(this, code, /\b(this|eval)\b/.test(code) ? context : Object.create(context, noFrames))
  }
}

const { random } = Math
function watchedRandom() {
  volatile = true
  return random()
}

/** @type {import('./types').Script} */
module.exports = async (task, find) => {
  const less = require(task.package)
  if (!adapted.has(less)) adaptJavaScript(less)
  volatile = false

  const manager = Object.assign(new less.FileManager(), {
    /** @param {string} name */
    supports(name) {
      const remote = /^(https?:)?\/\//.test(name)
      volatile ||= remote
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
    return { filename: file.path, contents: options.rawBuffer ? fs.readFileSync(file.path) : file.code }
  }

  /** @param {string} [file] */
  const name = file => !file || path.resolve(file) === task.path ? '' : path.resolve(file)
  Math.random = watchedRandom
  try {
    let plugins = /** @type {any} */ (null)
    /** @type {(less: any, all: any) => void} */
    const install = (_, all) => {
      plugins = all
      all.addFileManager(manager)
    }
    const { css, map } = await less.render(task.code, {
      filename: task.path,
      ...task.options,
      plugins: [{ install }],
      ...task.sourceMap && { sourceMap: { disableSourcemapAnnotation: true, sourceMapBasepath: '' } },
    })
    volatile ||= plugins.installedPlugins.length > 1
    const { mappings, sources = [] } = JSON.parse(map || '{}')
    return { code: css, mappings, sources: sources.map(name), volatile }
  } catch (/** @type {any} */ error) {
    return { error: { text: error.message, path: name(error.filename), line: error.line || 0, column: Math.max(error.column || 0, 0) } }
  } finally {
    Math.random = random
  }
}
