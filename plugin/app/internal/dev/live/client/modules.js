// Runs new code against the modules that the page already has.

/** @import { Module } from './types.js' */

/**
 * What components have imported, under the keys that the server gives.
 * @type {Record<string, () => any>}
 */
const table = Object.create(null)

/** @param {Record<string, () => any>} entries */
export function link(entries) {
  Object.assign(table, entries)
}

/** @param {string} key */
export function isLinked(key) {
  return key in table
}

/**
 * Runs a module and returns its exports. It throws if the page lacks something that it imports.
 * @param {Module} module
 * @param {Record<string, unknown>} given the exports for some requests, and for the key "script"
 * @returns {any}
 */
export function evaluate({ code, imports, needs }, given = {}) {
  /** @type {Record<string, any>} */
  const required = { __proto__: null, ...given }
  for (const { request, key, names } of imports) {
    if (key === 'script') required[request] = given.script
    for (const name of names ?? []) addBinding(required[request] ??= { __esModule: true }, key, name)
  }
  needs.forEach(find)
  const module = { exports: {} }
  // oxlint-disable-next-line no-eval -- unlike new Function, it keeps the lines of the source map
  const run = (0, eval)(code)
  run((/** @type {string} */ request) => required[request] ?? {}, module, (/** @type {string} */ key) => find(key)())
  return module.exports
}

/** @param {string} key */
function find(key) {
  if (!table[key]) throw new Error(`the page has not imported ${key}`)
  return table[key]
}

/**
 * @param {object} exports
 * @param {string} key
 * @param {string} name
 */
function addBinding(exports, key, name) {
  const own = name !== '*' && table[`${key}#${name}`]
  const namespace = own ? undefined : find(`${key}#*`)()
  for (const member of name === '*' ? Object.keys(namespace) : [name]) {
    Object.defineProperty(exports, member, { get: own || (() => namespace[member]), enumerable: true, configurable: true })
  }
}
