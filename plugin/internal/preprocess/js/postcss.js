// PostCSS 7 and 8, with the project's config.
'use strict'
const fs = require('fs')
const { createRequire } = require('module')
const path = require('path')
const { pathToFileURL } = require('url')

/** @typedef {{plugins: any[], options: object}} Setup */

/**
 * Requires a package on behalf of the config, or imports it if it is an ES module.
 * @param {string} name
 * @param {string} config
 */
async function load(name, config) {
  const from = createRequire(config)
  let file = name
  try {
    file = from.resolve(name)
    const loaded = from(file)
    return loaded.__esModule || loaded[Symbol.toStringTag] === 'Module' ? loaded.default ?? loaded : loaded
  } catch (/** @type {any} */ error) {
    if (/^ERR_REQUIRE_(ESM|ASYNC_MODULE)$/.test(error.code)) return (await import(pathToFileURL(file).href)).default
    const missing = error.code === 'MODULE_NOT_FOUND' && /^Cannot find module '((?:@[^/']+\/)?\w[^/']*)/.exec(error.message)
    throw missing ? new Error(`"${missing[1]}" is not installed. Install it with: npm install -D ${missing[1]}`) : error
  }
}

/**
 * Returns what a config file holds: an object, or a function of the file to process.
 * @param {string} file
 */
async function read(file) {
  if (/\.[cm]?js$/.test(file)) return load(file, file)
  if (/\.[cm]?ts$/.test(file)) {
    const loaded = (await load('jiti', file))(file)(file)
    return loaded.default ?? loaded
  }
  const text = fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '')
  if (path.basename(file) === 'package.json') return JSON.parse(text).postcss
  return file.endsWith('.json') || /^\s*\{\s*"/.test(text) ? JSON.parse(text) : (await load('yaml', file)).parse(text)
}

/**
 * @param {any} config
 * @param {string} file
 * @returns {Promise<Setup>}
 */
async function instantiate(config, file) {
  const listed = Array.isArray(config?.plugins) ? config.plugins : Object.entries(config?.plugins ?? {})
  const plugins = []
  for (const entry of listed.filter(Boolean)) {
    const [plugin, settings] = Array.isArray(entry) ? entry : [entry]
    if (settings === false) continue
    const loaded = typeof plugin === 'string' ? await load(plugin, file) : plugin
    plugins.push(settings && Object.keys(settings).length ? loaded(settings) : loaded)
  }
  /** @type {Record<string, any>} */
  const options = {}
  for (const key of ['parser', 'syntax', 'stringifier']) {
    if (config?.[key]) options[key] = typeof config[key] === 'string' ? await load(config[key], file) : config[key]
  }
  return { plugins, options }
}

/** @type {Map<string, (from: string) => Promise<Setup>>} */
const configs = new Map()

/**
 * @param {string} file of the config
 * @param {string} from the file to process
 */
async function setup(file, from) {
  let get = configs.get(file)
  if (!get) {
    const config = await read(file)
    const env = process.env.NODE_ENV || 'development'
    const fixed = typeof config === 'function' ? null : await instantiate(config, file)
    get = async each => {
      // postcss-loader 3 passed the file as an object, and later ones as a path.
      const described = Object.assign(Object(each), { dirname: path.dirname(each), basename: path.basename(each), extname: path.extname(each) })
      return fixed ?? instantiate(await config({ env, mode: env, cwd: process.cwd(), file: described, options: {}, webpack: { resourcePath: each } }), file)
    }
    configs.set(file, get)
  }
  return get(from)
}

/**
 * Returns the plugin that tells the others which file each inlined rule came from. Some skip the
 * rules of packages, and Tailwind resolves paths from there. Maps and errors still go by the text as it is.
 * @param {string[]} files by the numbers in the marks
 */
const attribute = files => (/** @type {any} */ root) => {
  const whole = root.source.input
  let input = whole
  root.walk((/** @type {any} */ node) => {
    const mark = node.type === 'comment' && /^esvue-file (\d+)$/.exec(node.text)
    if (!mark) {
      node.source.input = input
      return
    }
    input = Object.create(whole, { file: { value: files[Number(mark[1])] }, from: { value: whole.from }, error: { value: whole.error.bind(whole) } })
    node.remove()
  })
}

/** @type {import('./types').Script} */
const run = async (task, _find, go) => {
  const { config, fallback, files } = task.options
  /** @type {Setup} */
  let loaded
  try {
    loaded = await (config ? setup(config, task.path) : instantiate(go.shared.postcss, path.resolve('package.json')))
  } catch (/** @type {any} */ error) {
    if (fallback === undefined) return { error: { text: `cannot load the PostCSS config: ${error.message}`, path: config } }
    loaded = fallback ? await setup(fallback, task.path) : { plugins: [], options: {} }
  }
  return transform(task, require(task.package), files ? [attribute(files), ...loaded.plugins] : loaded.plugins, loaded.options)
}

/** @type {(task: import('./types').Task, postcss: any, plugins: any[], options: object) => Promise<import('./types').Result>} */
async function transform(task, postcss, plugins, options) {
  /** @param {string} [file] */
  const name = file => !file || file === task.path ? '' : file
  try {
    const result = await postcss(plugins).process(task.code, {
      ...options,
      from: task.path,
      to: task.path,
      map: task.sourceMap && { inline: false, annotation: false, prev: false, sourcesContent: false },
    })
    /** @type {any[]} */
    const messages = result.messages
    /** @type {{mappings?: string, sources?: string[]}} */
    const { mappings, sources = [] } = result.map?.toJSON() ?? {}
    const globs = messages.filter(({ type }) => type === 'dir-dependency' || type === 'context-dependency')
      .map(({ dir, file, glob }) => ({ dir: path.resolve(dir ?? file), pattern: glob ?? '**/*' }))
    return {
      code: result.css,
      mappings,
      sources: sources.map(source => name(path.resolve(path.dirname(task.path), decodeURIComponent(source)))),
      warnings: messages.filter(({ type }) => type === 'warning').map(({ text, plugin, node, line, column = 1 }) =>
        ({ text: plugin ? `${plugin}: ${text}` : text, path: name(node?.source?.input.file && node.source.input.from), line, column: column - 1 })),
      files: messages.filter(({ type, file }) => file && (type === 'dependency' || type === 'build-dependency')).map(({ file }) => path.resolve(file)),
      globs,
    }
  } catch (/** @type {any} */ error) {
    const place = error.name === 'CssSyntaxError' && { path: name(error.file), line: error.line, column: (error.column ?? 1) - 1 }
    return { error: { text: `${error.plugin ?? 'PostCSS'}: ${error.reason ?? error.message}`, ...place } }
  }
}

module.exports = Object.assign(run, { transform })
