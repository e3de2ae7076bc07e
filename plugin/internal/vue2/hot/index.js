// Keeps track of Vue 2 components and their instances, and applies updates to them.
import { redefine, retemplate, watchForBorrowers } from './definition.js'
import { page } from './page.js'
import { refresh } from './render.js'

export { page }
export const helpers = { variables }

/** @import { Definition, Instance, Options } from './types.js' */

/**
 * @typedef {object} Record
 * @property {Definition} [definition] absent until the component's module has run
 * @property {Set<Instance>} instances
 * @property {Set<Instance>} owners the instances that render it, if it is functional
 * @property {Function} [readVariables] gives the values of v-bind()
 * @property {{ version: number }} [signal] makes the watchers of those values run again
 */

/** @type {Map<string, Record>} */
const records = new Map()
/** @type {WeakMap<Options, Definition>} */
const definitions = new WeakMap()

/** @param {string} id */
function recordOf(id) {
  const record = records.get(id) ?? { instances: new Set(), owners: new Set() }
  records.set(id, record)
  return record
}

/**
 * Returns a function for the values of v-bind() that always follows the latest styles.
 * @param {string} id
 * @param {Function} [read]
 */
function variables(id, read) {
  const record = recordOf(id)
  record.readVariables = read
  return (/** @type {Instance} */ vm, /** @type {unknown} */ setup) => {
    record.signal ??= vm.$options._base.observable({ version: 0 })
    void record.signal?.version
    return record.readVariables?.(vm, setup)
  }
}

/**
 * @param {string} id
 * @param {unknown} _runtime
 * @param {any[]} built what a custom block gets
 */
export function track(id, _runtime, [{ exports, options }]) {
  const record = recordOf(id)
  const twin = record.definition
  record.definition = define(record, exports, options)
  record.definition.borrowed ||= Boolean(twin)
  watchForBorrowers(record.definition)
}

/** @param {string} id */
export function forget(id) {
  records.delete(id)
}

/**
 * Makes a component report its instances, and its render function replaceable, in any copy too.
 * @param {Record} record
 * @param {any} exports
 * @param {Options} options
 */
function define(record, exports, options) {
  /** @type {Definition} */
  const definition = { exports, options, keys: [], render: options.render }
  const other = definitions.get(options)
  definition.borrowed = Boolean(other) || typeof exports === 'function' && !exports.options || '_Ctor' in exports
  if (other) other.borrowed = true
  definitions.set(options, definition)

  /**
   * @param {Set<Instance>} set
   * @param {Instance} vm
   */
  function add(set, vm) {
    if (definition.outdated) page.reload('a copy of an old component is in use')
    if (set.has(vm)) return
    set.add(vm)
    vm.$once('hook:destroyed', () => set.delete(vm))
  }
  options.beforeCreate = [options.beforeCreate ?? [], /** @this {Instance} */ function () { add(record.instances, this) }].flat()
  if (options.render) {
    /** @type {(this: Instance, h: unknown, context?: any) => unknown} */
    const render = function (h, context) {
      if (options.functional && context?.parent) add(record.owners, context.parent)
      return definition.render?.call(this, h, context)
    }
    options.render = Object.assign(render, options.render)
  }
  definition.keys = Object.keys(options)
  return definition
}

/**
 * @param {string} id
 * @param {boolean} recreates
 * @param {() => any[]} build
 */
export function update(id, recreates, build) {
  const record = recordOf(id)
  if (!record.definition) return
  const instances = [...record.instances].filter(vm => !vm._isDestroyed)
  for (const vm of instances) clearVariables(record, vm)
  const [{ exports, options }] = build()
  if (recreates) {
    record.definition = redefine(record.definition, define(record, exports, options))
    watchForBorrowers(record.definition)
    instances.forEach(recreate)
  } else {
    retemplate(record.definition, options)
    if (record.signal) record.signal.version++
    for (const vm of instances) {
      // They may have read class names, which are not reactive.
      if (options.__cssModules) for (const key in vm._computedWatchers) vm._computedWatchers[key].update()
      refresh(vm)
    }
  }
  record.owners.forEach(refresh)
}

/**
 * @param {Record} record
 * @param {Instance} vm
 */
function clearVariables(record, vm) {
  for (const name in record.readVariables?.(vm, vm._setupProxy)) vm.$el?.style?.removeProperty(name)
}

/**
 * Has an instance replaced by whoever rendered it.
 * @param {Instance} vm
 */
function recreate(vm) {
  const vnode = vm.$vnode
  if (!vnode?.context) throw new Error('the component was not rendered by another')
  if (vnode.data.keepAlive) {
    const { cache = {}, keys = [] } = vm.$options.parent
    for (const key of keys.filter((/** @type {string} */ key) => cache[key]?.componentInstance === vm)) {
      cache[key] = null
      keys.splice(keys.indexOf(key), 1)
    }
    vnode.data.keepAlive = false
    if (vm._directInactive) vm.$destroy()
  }
  const owner = vnode.context._self // a functional component's context inherits from its parent
  refresh(owner)
  owner.$nextTick(() => {
    if (!vm._isDestroyed) page.reload('an instance of the component could not be replaced')
  })
}
