// Runs new code against the modules that the page already has.
import { reload } from './reload.js'

/** @import { ComponentUpdate, Exports, Import, Module, ModuleUpdate, NewImport } from './types.js' */

/** @type {Record<string, () => any>} what the project's modules have imported, under the keys that the server gives */
const table = Object.create(null)
/** @type {Map<string, () => Exports>} the modules whose code has come in an update. Each runs on its first use. */
const replaced = new Map()

/** @param {Record<string, () => any>} entries */
export function link(entries) {
  Object.assign(table, entries)
}

/** @param {string} key */
export function isLinked(key) {
  return key in table
}

/**
 * Has later code get new versions of modules.
 * @param {ModuleUpdate[]} modules
 * @param {(component: ComponentUpdate, module: { exports: Exports }) => void} runComponent
 */
export function replace(modules, runComponent) {
  for (const { name, code, component } of modules) {
    replaced.set(name, () => {
      const module = { exports: {} }
      replaced.set(name, () => module.exports) // from now on, for a cycle
      if (code) evaluate(code, {}, module)
      if (component) runComponent(component, module)
      return module.exports
    })
  }
}

/**
 * Returns the exports of a module that has been replaced.
 * @param {string} name
 */
export function exportsOf(name) {
  return replaced.get(name)?.()
}

/**
 * Loads a lazy component if only such a one has an import, as a visit to its route would.
 * @param {NewImport} one
 */
export async function provide(one) {
  if (one.keys && !find(one, one.member) && !find(one, '*')) await one.routes?.map(route => table[route]).find(Boolean)?.()
}

/**
 * Runs a module and returns its exports. It throws if the page lacks something that it imports.
 * @param {Module} compiled
 * @param {Exports} given the exports for some requests
 * @param {{ exports: Exports }} module
 */
export function evaluate({ code, imports }, given, module = { exports: {} }) {
  const { exports } = module
  const parameters = imports.map(one => getterFor(one, given[one.request]))

  /**
   * An ES module first declares its exports, and then has the modules that it imports run.
   * @param {Record<string, () => unknown>} getters
   * @param {(() => Exports)[]} stars
   */
  function start(getters, stars) {
    const define = (/** @type {string} */ name, /** @type {() => unknown} */ get) => Reflect.defineProperty(exports, name, { get, enumerable: true })
    for (const [name, get] of Object.entries(getters)) define(name, get)
    Reflect.defineProperty(exports, '__esModule', { value: true })
    for (const { request, member, module: name } of imports) {
      if (!given[request] && !member.endsWith('()')) exportsOf(name)
    }
    for (const namespace of stars.map(star => star())) {
      for (const name in namespace) if (name !== 'default') define(name, () => namespace[name]) // the module's own stay
    }
  }
  valueOf(code)(fail, module, exports).call(exports, start, ...parameters)
  return module.exports
}

const nonce = document.currentScript?.nonce

/**
 * Evaluates an expression. A page with a nonce may forbid eval, but then allows a script that has the nonce.
 * @param {string} code
 * @returns {Function}
 */
function valueOf(code) {
  // oxlint-disable-next-line no-eval -- unlike new Function, it keeps the lines of the source map
  if (!nonce) return (0, eval)(code)
  const script = Object.assign(document.createElement('script'), { nonce, text: `document.currentScript.value=${code}` })
  document.head.appendChild(script).remove()
  return Reflect.get(script, 'value')
}

/**
 * Returns the function that gives the current value of an import.
 * @param {Import} one
 * @param {Exports | undefined} given
 * @returns {() => unknown}
 */
function getterFor(one, given) {
  const { request, member, module: name, keys } = one
  if (given) return () => (member === '*' ? given : given[member])
  const own = find(one, member)
  if (replaced.has(name) && member === 'import()') {
    // The old chunk still brings the styles, and the modules that the new code imports.
    return () => Promise.resolve(own?.()).then(() => exportsOf(name)).catch(error => {
      reload(error)
      throw error
    })
  }
  if (replaced.has(name) || !keys) return () => memberOf(exportsOf(name) ?? {}, member)
  if (own) return own
  const namespace = member.endsWith('()') ? undefined : find(one, '*')
  return namespace ? () => namespace()[member] : fail(`${member} from ${request}`)
}

/**
 * @param {Import} one
 * @param {string} member
 */
function find({ keys }, member) {
  return keys?.map(key => table[`${key}#${member}`]).find(Boolean)
}

/**
 * The default export of CommonJS is the whole.
 * @param {Exports} exports
 * @param {string} member
 */
function memberOf(exports, member) {
  const isWhole = member === 'require()' || member === (exports?.__esModule ? '*' : 'default')
  if (isWhole) return exports
  return member === '*' ? { ...exports, default: exports } : exports[member]
}

/**
 * @param {string} what
 * @returns {never}
 */
function fail(what) {
  throw new Error(`the page has not imported ${what}`)
}
