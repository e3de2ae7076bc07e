// Runs new code against the modules that the page already has.
import { reload } from './reload.js'

/** @import { ComponentUpdate, Exports, Import, Module, ModuleUpdate } from './types.js' */

/** @type {Record<string, () => any>} what the project's modules have imported, under the keys that the server gives */
const table = Object.create(null)
/** @type {Map<string, string>} the module that a key stands for, where the server has said */
const names = new Map()
/** @type {Map<string, Set<string>>} the keys that stand for each of those modules */
const keysByName = new Map()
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
 * @param {Record<string, string[]>} keys by the module's name
 * @param {ModuleUpdate[]} modules
 * @param {(component: ComponentUpdate) => Exports} runComponent
 */
export function replace(keys, modules, runComponent) {
  for (const [name, list] of Object.entries(keys)) {
    keysByName.set(name, new Set([...keysByName.get(name) ?? [], ...list]))
    for (const key of list) names.set(key, name)
  }
  for (const { name, code, component } of modules) {
    replaced.set(name, () => {
      const module = { exports: {} }
      replaced.set(name, () => module.exports) // from now on, for a cycle
      if (code) evaluate(code, {}, module)
      if (component) Object.defineProperties(module.exports, Object.getOwnPropertyDescriptors(runComponent(component)))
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
 * Runs a module and returns its exports. It throws if the page lacks something that it imports.
 * @param {Module} compiled
 * @param {Exports} given the exports for some requests
 * @param {{ exports: Exports }} module
 */
export function evaluate({ code, imports, needs }, given, module = { exports: {} }) {
  for (const need of needs ?? []) findCall(need)
  /** @param {string} request */
  const require = request => given[request] ?? importAll(request, (imports ?? []).filter(one => one.request === request))
  valueOf(code).call(module.exports, require, module, module.exports, (/** @type {string} */ need) => findCall(need)())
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
 * Returns the exports that some import statements take from one request.
 * @param {string} request
 * @param {Import[]} statements
 */
function importAll(request, statements) {
  if (!statements.length) throw new Error(`the page has not imported ${request}`)
  const { key } = statements[0]
  const newer = replaced.get(names.get(key) ?? '')
  if (newer) return newer()
  const exports = Object.defineProperty({}, '__esModule', { value: true, configurable: true })
  for (const name of statements.flatMap(statement => statement.names ?? [])) {
    const own = name === '*' ? undefined : find('', key, `#${name}`)
    const namespace = own ? undefined : (find('', key, '#*') ?? fail(`${name} from ${request}`))()
    for (const member of name === '*' ? Object.keys(namespace) : [name]) {
      Object.defineProperty(exports, member, { get: own ?? (() => namespace[member]), enumerable: true, configurable: true })
    }
  }
  return exports
}

/**
 * Returns what stands in for a require(), an import() or an injected global.
 * @param {string} need the kind, a colon and the key
 * @returns {() => unknown}
 */
function findCall(need) {
  const kind = need.slice(0, need.indexOf(':') + 1)
  const key = need.slice(kind.length)
  const name = names.get(key) ?? ''
  if (!replaced.has(name)) return find(kind, key, '') ?? fail(key)
  if (kind === 'require:') return () => exportsOf(name)
  // The old chunk still brings the styles, and the modules that the new code imports.
  return () => Promise.resolve(find(kind, key, '')?.()).then(() => exportsOf(name)).catch(error => {
    reload(error)
    throw error
  })
}

/**
 * Looks in the table under a key, and under the others for the same module.
 * @param {string} prefix
 * @param {string} key
 * @param {string} suffix
 */
function find(prefix, key, suffix) {
  return [key, ...keysByName.get(names.get(key) ?? '') ?? []].map(one => table[prefix + one + suffix]).find(Boolean)
}

/**
 * @param {string} what
 * @returns {never}
 */
function fail(what) {
  throw new Error(`the page has not imported ${what}`)
}
