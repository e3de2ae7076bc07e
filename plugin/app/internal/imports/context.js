/** @typedef {Record<string, () => unknown>} Table the function that loads each request */

/**
 * Returns a function that behaves as the result of webpack's require.context.
 * @param {Table} table
 */
export function create(table) {
  /** @param {string} request */
  const resolve = request => {
    if (Object.prototype.hasOwnProperty.call(table, request)) return request
    throw Object.assign(new Error(`Cannot find module '${request}'`), { code: 'MODULE_NOT_FOUND' })
  }
  const keys = () => Object.keys(table)
  return Object.assign((/** @type {string} */ request) => table[resolve(request)](), { keys, resolve })
}

/**
 * Is like create, but the context returns promises.
 * @param {Table} table
 */
export function createAsync(table) {
  const context = create(table)
  return Object.assign((/** @type {string} */ request) => Promise.resolve(request).then(context), context)
}

/**
 * Does the work of import() for a module that is in the same chunk.
 * @param {() => any} load
 */
export function eager(load) {
  return Promise.resolve().then(() => {
    const exports = load()
    if (exports && exports.__esModule) return exports
    return Object.assign({}, typeof exports === 'string' ? null : exports, { default: exports })
  })
}

/**
 * Returns the URL of the built file for a computed URL, or that URL if no file was built for it.
 * @param {Record<string, string>} table
 * @param {unknown} computed
 */
export function builtURL(table, computed) {
  const url = String(computed)
  const name = url.split(/[?#]/)[0]
  return Object.prototype.hasOwnProperty.call(table, name) ? table[name] + url.slice(name.length) : url
}

/**
 * Returns what require would give for a module that import() has loaded.
 * @param {Record<string, any>} namespace
 */
function asRequired(namespace) {
  const value = namespace.default
  const isCommonJS = value && Object.keys(namespace).every(key => key === 'default' || key === '__esModule' || namespace[key] === value[key])
  // Callers read either the module or its default export, so what can be both is both.
  if (!isCommonJS || typeof value === 'object' && !Object.isExtensible(value)) return namespace
  if (Object(value) === value && !('default' in value)) Object.defineProperty(value, 'default', { value })
  return value
}

/**
 * Does the work of AMD's require.
 * @param {Promise<Record<string, any>>[]} imports
 * @param {(...modules: unknown[]) => void} [callback]
 * @param {(error: unknown) => void} [onError]
 */
export function whenLoaded(imports, callback, onError) {
  Promise.all(imports).then(modules => callback && callback(...modules.map(asRequired)), onError)
}

/**
 * Does the work of require.ensure.
 * @param {Record<string, () => Promise<Record<string, any>>>} table
 * @param {(require: unknown) => (require: unknown) => unknown} makeCallback
 * @param {unknown} [onError] or the name of a chunk
 */
export function ensure(table, makeCallback, onError) {
  const requests = Object.keys(table)
  const done = Promise.all(requests.map(request => table[request]())).then(modules => {
    const load = (/** @type {string} */ request) => asRequired(modules[requests.indexOf(request)])
    return makeCallback(load)(load)
  })
  return typeof onError === 'function' ? done.catch(error => onError(error)) : done
}
