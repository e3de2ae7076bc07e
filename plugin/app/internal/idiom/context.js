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
