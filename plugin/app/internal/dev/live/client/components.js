// Keeps track of components and their instances, and applies updates to them.
import { redefine, retemplate, watchForBorrowers } from './definition.js'
import { evaluate, isLinked } from './modules.js'
import { reload } from './reload.js'
import { refresh } from './render.js'

/** @import { ComponentUpdate, Definition, Instance, Options } from './types.js' */

/**
 * @typedef {object} Record
 * @property {Definition} [definition] absent until the component's module has run
 * @property {ComponentUpdate} [pending] to apply when it has
 * @property {Set<Instance>} instances
 * @property {Set<Instance>} owners the instances that render it, if it is functional
 * @property {Function} [readVariables] gives the values of v-bind()
 * @property {{ version: number }} [signal] makes the watchers of those values run again
 */

/** @type {Map<string, Record>} */
const records = new Map()
/** @type {WeakMap<Options, Definition>} */
const definitions = new WeakMap()
/** @type {unknown} the module that puts components together */
let runtime
/** @type {((exports: any, options: Options) => void) | undefined} takes the component while an update runs */
let receiver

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
export function variables(id, read) {
  const record = recordOf(id)
  record.readVariables = read
  return (/** @type {Instance} */ vm, /** @type {unknown} */ setup) => {
    void (record.signal ??= vm.$options._base.observable({ version: 0 })).version
    return record.readVariables?.(vm, setup)
  }
}

/**
 * Returns the last step of a component's module, in the form of a custom block.
 * @param {string} id
 * @param {unknown} componentRuntime
 */
export function define(id, componentRuntime) {
  runtime = componentRuntime
  /** @param {{ exports: any, options: Options }} component */
  function finish({ exports, options }) {
    if (receiver) return receiver(exports, options)
    const record = recordOf(id)
    const { pending, definition: twin } = record
    record.definition = track(record, exports, options)
    record.definition.borrowed ||= Boolean(twin)
    watchForBorrowers(record.definition)
    // A lazy chunk comes from the build that the page was loaded from.
    record.pending = undefined
    try {
      if (pending) update(pending)
    } catch (error) {
      reload(error)
    }
  }
  return { default: finish }
}

/**
 * Makes a component report its instances, and its render function replaceable, in any copy too.
 * @param {Record} record
 * @param {any} exports
 * @param {Options} options
 */
function track(record, exports, options) {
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
    if (definition.outdated) reload('a copy of an old component is in use')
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
 * Applies an update. It throws if the page must reload instead.
 * @param {ComponentUpdate} next
 */
export function update(next) {
  const record = recordOf(next.id)
  if (!record.definition) {
    if (isLinked(next.started)) throw new Error("the component's script has failed")
    const { pending } = record
    record.pending = pending?.recreate && !next.recreate ? { ...next, recreate: true, script: pending.script } : next
    return
  }
  const instances = [...record.instances].filter(vm => !vm._isDestroyed)
  const script = next.recreate ? next.script && evaluate(next.script) : { __esModule: true, default: {} }
  for (const vm of instances) clearVariables(record, vm)
  const [exports, options] = assemble(next, script)
  if (next.recreate) {
    record.definition = redefine(record.definition, track(record, exports, options))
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
 * Runs an update's main module, and returns the component and its options.
 * @param {ComponentUpdate} update
 * @param {unknown} script
 */
function assemble({ main, template, classes }, script) {
  /** @type {globalThis.Record<string, unknown>} */
  const given = { script, 'esvue:component': runtime, 'esvue-self:?template': template && evaluate(template) }
  for (const request in classes) given[request] = { __esModule: true, default: classes[request] }
  /** @type {[any, Options]} */
  let component = [undefined, {}]
  receiver = (...received) => (component = received)
  try {
    evaluate(main, given)
  } finally {
    receiver = undefined
  }
  return component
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
    if (!vm._isDestroyed) reload('an instance of the component could not be replaced')
  })
}
