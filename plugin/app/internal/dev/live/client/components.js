// Runs the new code of components, and hands the result to the client for the page's Vue.
import { evaluate, isLinked } from './modules.js'
import { reload } from './reload.js'

/** @import { ComponentUpdate, Exports, VueClient } from './types.js' */

/** @type {VueClient} */
let vue
/** @type {Exports} the modules that all generated code may import, by request */
const runtime = {}
/** @type {Set<string>} the components whose main module has run */
const defined = new Set()
/** @type {Map<string, ComponentUpdate>} the updates to apply to the others when it does */
const pending = new Map()
/** @type {Map<string, unknown[]>} what the main module of each running update has built */
const building = new Map()

/** @param {VueClient} client */
export function start(client) {
  vue = client
  vue.page.reload = reload
}

/**
 * Returns the last step of a component's main module.
 * @param {string} id
 * @param {Exports} modules
 */
export function define(id, modules) {
  Object.assign(runtime, modules)
  return (/** @type {unknown[]} */ ...built) => {
    if (building.has(id)) building.set(id, built)
    else track(id, built)
    return built[0]
  }
}

/**
 * @param {string} id
 * @param {unknown[]} built
 */
function track(id, built) {
  vue.track(id, runtime, built)
  defined.add(id)
  // A lazy chunk comes from the build that the page was loaded from.
  const missed = pending.get(id)
  pending.delete(id)
  try {
    if (missed) update(missed)
  } catch (error) {
    reload(error)
  }
}

/** @param {ComponentUpdate} component */
export function isDefined({ id }) {
  return defined.has(id)
}

/**
 * Runs a component that the page's build lacks.
 * @param {ComponentUpdate} component
 * @param {{ exports: Exports }} module
 */
export function add(component, module) {
  vue.forget(component.id)
  pending.delete(component.id)
  run(component, module)
}

/**
 * Applies an update. It throws if the page must reload instead.
 * @param {ComponentUpdate} next
 */
export function update(next) {
  if (!isDefined(next)) {
    if (isLinked(next.started)) throw new Error("the component's script has failed")
    const earlier = pending.get(next.id)
    pending.set(next.id, earlier?.recreate && !next.recreate ? { ...next, recreate: true, parts: { ...earlier.parts, ...next.parts } } : next)
    return
  }
  vue.update(next.id, next.recreate, () => {
    building.set(next.id, [])
    try {
      run(next)
      return building.get(next.id) ?? []
    } finally {
      building.delete(next.id)
    }
  })
}

/**
 * Runs a component's modules. Without a new script, the main module builds on an empty component.
 * @param {ComponentUpdate} update
 * @param {{ exports: Exports }} [module]
 */
function run({ main, parts, defaults }, module) {
  const given = { ...runtime }
  for (const request in defaults) given[request] = { default: defaults[request] ?? {} }
  for (const request in parts) given[request] = evaluate(parts[request], runtime)
  evaluate(main, given, module)
}
