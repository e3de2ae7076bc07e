// Stylus has no hook for imports, so its look-ups are replaced for the length of a render.
'use strict'
const fs = require('fs')
const path = require('path')

/** @type {import('./types').Script} */
module.exports = (task, find, go) => {
  const stylus = require(task.package)
  const { utils, nodes, Parser } = stylus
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

  // Parsed files are kept by content alone, so two equal files would share one name.
  if (!Parser.cache) {
    const cache = Parser.cache = Parser.getCache({ 'cache limit': 2048 })
    const { key } = cache
    cache.key = (/** @type {string} */ code, /** @type {object} */ options) => key.call(cache, `${nodes.filename}\0${code}`, options)
  }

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
