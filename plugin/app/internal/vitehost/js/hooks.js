// Puts the hooks of plugins in Vite's order, and reads their filters.
'use strict'
const path = require('path')

/** @typedef {import('./types').Hook} Hook */

/**
 * @param {any} filter a pattern, a list of them, or an object with include and exclude
 * @param {(pattern: string) => (text: string) => boolean} compile makes the test for a pattern that is a string
 * @returns {(text: string) => boolean}
 */
function matcher(filter, compile) {
  const isPair = filter && typeof filter === 'object' && !Array.isArray(filter) && !(filter instanceof RegExp)
  const { include, exclude } = isPair ? filter : { include: filter, exclude: [] }
  // Unlike test, search does not depend on where a global expression last matched.
  const [included, excluded] = [include, exclude].map(patterns => [patterns ?? []].flat().map(pattern => {
    return typeof pattern === 'string' ? compile(pattern) : (/** @type {string} */ text) => text.search(pattern) >= 0
  }))
  return text => !excluded.some(test => test(text)) && (!included.length || included.some(test => test(text)))
}

/**
 * Returns the language that an id says that its module is in.
 * @param {string} id
 */
function languageOf(id) {
  return id.match(/[?&]lang\.(\w+)$/)?.[1] ?? path.extname(id.split('?')[0]).slice(1)
}

/**
 * @param {any} vite
 * @param {any} plugin
 * @param {string} name
 * @param {import('./types').Group} place of the plugin
 * @returns {Hook}
 */
function hookOf(vite, plugin, name, place) {
  const hook = plugin[name]
  const filter = hook.filter ?? {}
  const wantsID = matcher(filter.id, glob => vite.createFilter(glob))
  const wantsCode = matcher(filter.code, part => code => code.includes(part))
  // Before Vite 3, transformIndexHtml had enforce and transform.
  const order = hook.order ?? hook.enforce
  return {
    plugin,
    handler: hook.handler ?? hook.transform ?? hook,
    group: order ?? (name === 'transformIndexHtml' ? 'late' : place),
    wants: (id, code) => wantsID(id) && (code === undefined || wantsCode(code)),
  }
}

/**
 * Returns the function that lists the hooks of a name.
 * @param {any} vite
 * @param {any[]} plugins in Vite's order
 * @param {any[]} all those and the plugins whose work esvue does
 */
function sortHooks(vite, plugins, all) {
  const vueAt = all.findIndex(plugin => /^vite:vue2?$|^vite-plugin-vue2$/.test(plugin.name))
  /** @type {Record<string, Hook[]>} */
  const sorted = {}
  return (/** @type {string} */ name) => {
    if (sorted[name]) return sorted[name]
    const rank = (/** @type {any} */ plugin) => ['pre', undefined, 'post'].indexOf(plugin[name].order ?? plugin[name].enforce ?? undefined)
    const having = plugins.filter(plugin => plugin[name]).sort((a, b) => rank(a) - rank(b))
    sorted[name] = having.map(plugin => hookOf(vite, plugin, name, plugin.enforce ?? (all.indexOf(plugin) < vueAt ? 'early' : 'late')))
    return sorted[name]
  }
}

module.exports = { sortHooks, languageOf }
