// import.meta.hot, through which a module takes its own new version or that of a module that it imports.
import { exportsOf } from './modules.js'
import { reload } from './reload.js'

/** @import { ModuleUpdate } from './types.js' */

/**
 * What one run of a module has asked for.
 * @typedef {object} Run
 * @property {object} hot its import.meta.hot
 * @property {{ requests: string | string[], callback?: Function }[]} accepted "" is the module itself
 * @property {Function[]} disposers
 */

/** @type {Map<string, Run>} */
const runs = new Map()
/** @type {Map<string, object>} */
const kept = new Map()
/** @type {Set<string>} modules of the page's build that should have accepted an update, but had not run */
const outdated = new Set()

const nothing = () => {}

/**
 * Returns a module's import.meta.hot.
 * @param {string} name
 */
export function context(name) {
  const known = runs.get(name)
  if (known) return known.hot
  // The pause lets a router finish the navigation that has loaded it.
  if (outdated.has(name)) setTimeout(reload, 100, `${name} changed before it was loaded`)
  const data = kept.get(name) ?? {}
  /** @type {Run} */
  const run = {
    accepted: [],
    disposers: [],
    hot: {
      data,
      accept(/** @type {any} */ first, /** @type {Function} */ callback) {
        const isForItself = first === undefined || typeof first === 'function'
        run.accepted.push(isForItself ? { requests: '', callback: first } : { requests: first, callback })
      },
      dispose: (/** @type {Function} */ callback) => run.disposers.push(callback),
      invalidate: (/** @type {string} */ message) => reload(message ?? `${name} has refused an update`),
      // The server sends no events, and reloads the page rather than prune.
      on: nothing, off: nothing, send: nothing, prune: nothing, decline: nothing, acceptExports: nothing,
    },
  }
  kept.set(name, data)
  runs.set(name, run)
  return run.hot
}

/**
 * Ends the runs of some modules, has them replaced, and gives the new ones to those that accept them.
 * @param {ModuleUpdate[]} modules
 * @param {() => void} replace
 */
export async function handOver(modules, replace) {
  const ended = new Map(modules.map(({ name }) => [name, runs.get(name)]))
  for (const [name, run] of ended) {
    runs.delete(name)
    for (const callback of run?.disposers ?? []) await callback(kept.get(name))
  }
  replace()
  for (const { name, acceptedBy = [] } of modules) {
    for (const { name: acceptor, request } of acceptedBy) {
      const run = (request ? runs : ended).get(acceptor)
      if (run) give(name, run, request)
      else outdated.add(acceptor)
    }
  }
}

/**
 * Runs a new module, and gives it to one that knows it by a request.
 * @param {string} name
 * @param {Run} acceptor
 * @param {string} request
 */
function give(name, acceptor, request) {
  const handlers = acceptor.accepted.filter(({ requests }) => [requests].flat().includes(request))
  if (!handlers.length) throw new Error(`no module has accepted the update of ${name}`)
  const exports = exportsOf(name)
  for (const { requests, callback } of handlers) {
    callback?.(Array.isArray(requests) ? requests.map(one => (one === request ? exports : undefined)) : exports)
  }
}
