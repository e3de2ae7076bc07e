// Runs the tools one task at a time, as their scripts replace globals for the length of a task.
'use strict'

/** @type {Record<string, import('./types').Script>} */
const tools = {}

/**
 * Go appends a call of this for each of the other files in this folder.
 * @param {string} name
 * @param {(module: {exports: any}) => void} body
 */
// oxlint-disable-next-line no-unused-vars
function define(name, body) {
  const module = { exports: /** @type {any} */ (null) }
  body(module)
  tools[name] = module.exports
}

/** @type {Promise<unknown>} */
let previous = Promise.resolve()

/**
 * @param {import('./types').Task} task
 * @param {import('../../node/types').Go} go
 */
exports.run = (task, go) => {
  /** @type {import('./types').Find} */
  const find = (rule, name, from) => go.callSync('find', { rule, name, from }) ?? []
  const result = previous.then(() => tools[task.tool](task, find, go.shared))
  previous = result.catch(() => {})
  return result
}
