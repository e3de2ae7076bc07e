// Runs the tools one task at a time, as their scripts replace globals for the length of a task.
'use strict'

/** @typedef {import('./types').Task} Task */
/** @typedef {import('../../node/types').Go} Go */

/** @type {Record<string, any>} */
const modules = {}

/**
 * Go appends a call of this for each of the other files in this folder.
 * @param {string} name
 * @param {(module: {exports: any}) => void} body
 */
// oxlint-disable-next-line no-unused-vars
function define(name, body) {
  const module = { exports: null }
  body(module)
  modules[name] = module.exports
}

/** The files that Go has served in one build. Waiting for it again would cost more than most tasks do. */
let served = { build: 0, answers: new Map() }

/** @type {(task: Task, go: Go) => Promise<import('./types').Result>} */
async function run(task, go) {
  if (served.build !== task.build) served = { build: task.build, answers: new Map() }
  /** @type {object[]} */
  const reused = []
  /** @type {import('./types').Find} */
  const find = (rule, name, from) => {
    const query = { rule, name, from }
    if (rule === 'sass') return go.callSync('find', query) ?? [] // its URLs hold for one task
    const key = task.tool + JSON.stringify(query)
    if (served.answers.has(key)) reused.push(query)
    else served.answers.set(key, go.callSync('find', query) ?? [])
    return served.answers.get(key)
  }
  const runTool = async () => modules[task.tool](task, find, go)
  const result = await (task.recordsReads ? modules.reads(task, go, runTool) : runTool())
  return { ...result, reused }
}

/** @type {Promise<unknown>} */
let previous = Promise.resolve()

/** @type {typeof run} */
exports.run = (task, go) => {
  const result = previous.then(() => run(task, go))
  previous = result.catch(() => {})
  return result
}
