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
/** @type {Map<string, Run | undefined>} those that an update has just ended */
const ended = new Map()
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
 * Ends the run of a module that is about to be replaced.
 * @param {ModuleUpdate} update
 */
export async function dispose({ name }) {
  const run = runs.get(name)
  runs.delete(name)
  ended.set(name, run)
  for (const callback of run?.disposers ?? []) await callback(kept.get(name))
}

/**
 * Runs a new module if any accepts it, and gives it to those.
 * @param {ModuleUpdate} update
 */
export function accept({ name, acceptedBy = [] }) {
  for (const { name: acceptor, request } of acceptedBy) {
    const run = request ? runs.get(acceptor) : ended.get(acceptor)
    if (!run) {
      outdated.add(acceptor)
      continue
    }
    const handlers = run.accepted.filter(({ requests }) => [requests].flat().includes(request))
    if (!handlers.length) throw new Error(`${acceptor} has not accepted the update`)
    const exports = exportsOf(name)
    for (const { requests, callback } of handlers) {
      callback?.(Array.isArray(requests) ? requests.map(one => (one === request ? exports : undefined)) : exports)
    }
  }
  ended.delete(name)
}
