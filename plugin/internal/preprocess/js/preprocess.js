// Runs the tools one task at a time, as their scripts replace globals for the length of a task.
'use strict'
const path = require('path')

/** @typedef {import('./types').Task} Task */
/** @typedef {import('../../node/types').Go} Go */

/** The files that Go has served in one build. Waiting for it again would cost more than most tasks do. */
let served = { build: 0, answers: /** @type {Map<string, import('./types').File[]>} */ (new Map()) }

/** @type {(task: Task, go: Go) => Promise<import('./types').Result>} */
async function run(task, go) {
  if (served.build !== task.build) served = { build: task.build, answers: new Map() }
  /** @type {import('./types').Query[]} what Go would have recorded, had it been asked */
  const reads = []
  /** @type {import('./types').Find} */
  const find = (rule, name, from) => {
    const query = { r: rule, n: name, d: from.join('\0') }
    if (rule === 'sass') return go.callSync('find', query) ?? [] // its URLs hold for one task
    const key = task.tool + JSON.stringify(query)
    // A relative import that names a file outright is the same from whichever folder it leads there.
    const target = /^[./]/.test(name) && path.resolve(from[0], name)
    const targetKey = `${task.tool} ${rule} ${target}`
    const known = served.answers.get(key) ?? served.answers.get(targetKey)
    if (known) {
      reads.push(query, ...known.map(file => ({ r: 'content', n: file.path })))
      return known
    }
    const found = go.callSync('find', query) ?? []
    served.answers.set(target && [target, `${target}.less`].includes(found[0]?.path) ? targetKey : key, found)
    return found
  }
  const runTool = async () => require(`./${task.tool}`)(task, find, go)
  return task.recordsReads ? require('./reads')(task, go, runTool) : { ...await runTool(), reads }
}

/** @type {Promise<unknown>} */
let previous = Promise.resolve()

/** @type {typeof run} */
exports.run = (task, go) => {
  const result = previous.then(() => run(task, go))
  previous = result.catch(() => {})
  return result
}
