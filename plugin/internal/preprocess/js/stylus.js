// Stylus has no hook for imports, so its look-ups are replaced for the length of a render.
'use strict'
const fs = require('fs')
const path = require('path')

/**
 * Spares Stylus from copying what it has parsed. It would copy each imported file twice for each sheet, its own
 * library of functions among them, and that is a third of its time.
 * @param {any} stylus
 */
function avoidCopies({ nodes, Parser }) {
  // An import makes a copy of its own, so this cache need not. A sheet itself is changed in place, and gets no key.
  // Stylus's own key is the content alone, so two equal files would share one name.
  const trees = new Map()
  Parser.cache = {
    key: (/** @type {string} */ code, /** @type {any} */ { root, prefix }) => root && `${nodes.filename}\0${prefix}\0${code}`,
    has: trees.has.bind(trees),
    get: trees.get.bind(trees),
    /** @type {(key: string | undefined, tree: object) => void} */
    set(key, tree) {
      if (trees.size > 2048) trees.clear() // each edit leaves one behind
      if (key) trees.set(key, tree)
    },
  }

  // Most functions are never called, so the copy of one gets its body only when that is first read.
  const { clone } = nodes.Function.prototype
  Object.defineProperties(nodes.Function.prototype, {
    clone: {
      /** @type {(this: any, parent: any) => any} */
      value(parent) {
        if (this.fn) return clone.call(this, parent)
        const copy = new nodes.Function(this.name)
        copy.lineno = this.lineno
        copy.column = this.column
        copy.filename = this.filename
        copy.params = this.params.clone(parent, copy)
        copy.makeBody = () => this.block.clone(parent, copy)
        return copy
      },
    },
    block: {
      get() { return this.body ??= this.makeBody?.() },
      set(body) { this.body = body },
    },
  })
}

/** @type {import('./types').Script} */
module.exports = (task, find, go) => {
  const stylus = require(task.package)
  const { utils, nodes, Parser } = stylus
  if (!Parser.cache) avoidCopies(stylus)
  /** @type {string[]} */
  const files = []
  let volatile = task.options.use.some((/** @type {string} */ dir) => !dir.includes('node_modules')) // a linked plugin changes unversioned
  const served = new Map()

  /** @type {(rule: string) => (name: string, dirs: string[], ignore: string) => string[] | undefined} */
  const search = rule => (name, dirs, ignore) => {
    const from = [...new Set(dirs.map(dir => path.resolve(dir)).reverse())].filter(dir => path.join(dir, name) !== ignore)
    const found = find(rule, name, from.length ? from : [process.cwd()]).filter(file => file.path !== ignore)
    for (const file of found) served.set(file.path, file.code)
    return found.length ? found.map(file => file.path) : undefined
  }
  const original = { find: utils.find, lookupIndex: utils.lookupIndex, lookup: utils.lookup }
  const { readFileSync } = fs
  Object.assign(utils, {
    find: search('stylus'),
    lookupIndex: search('stylus-index'),
    /** @param {any[]} args of json(), image-size(), embedurl() or use(), which then read the file themselves */
    lookup(...args) {
      const found = original.lookup(...args)
      volatile = true
      if (found) files.push(path.resolve(found))
      if (found?.endsWith('.js')) go.callSync('read', [{ r: 'digest', n: path.resolve(found) }]) // Node loads it only once
      return found
    },
  })
  Object.assign(fs, { readFileSync: (/** @type {any} */ file, /** @type {any} */ options) => served.get(file) ?? readFileSync(file, options) })

  /** @param {string} file */
  const name = file => path.resolve(file) === task.path ? '' : path.resolve(file)
  try {
    nodes.filename = task.path
    const renderer = stylus(task.code, { filename: task.path, paths: [...task.options.paths], sourcemap: task.sourceMap && { comment: false } })
    for (const plugin of task.options.use) renderer.use(require(plugin)())
    for (const [key, value] of Object.entries(task.options.define ?? {})) renderer.define(key, value, true)
    const code = renderer.render()
    return { code, mappings: renderer.sourcemap?.mappings, sources: renderer.sourcemap?.sources.map(name), files, volatile }
  } catch (/** @type {any} */ error) {
    const match = /^(.*):(\d+):(\d+)\n[^]*?\n\n([^]*?)(\n {4}at [^]*)?\n*$/.exec(error.message)
    if (!match) throw error
    return { error: { text: match[4], path: name(match[1]), line: Number(match[2]), column: Number(match[3]) - 1 }, files }
  } finally {
    Object.assign(utils, original)
    Object.assign(fs, { readFileSync })
  }
}
