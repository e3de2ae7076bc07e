// Applies updates to Vue 3 components, through the runtime that Vue's development build has for that.
import { noteDefinition, noteInstance, watchForBorrowers } from './borrowers.js'
import { page } from './page.js'
import { patchThoroughly } from './render.js'
import { bindVariables, rebindVariables } from './variables.js'

/** @import { Component, Instance, Options } from './types.js' */

export { page }

/** @type {Map<string, Component>} */
const components = new Map()

function vueRuntime() {
  const runtime = Reflect.get(self, '__VUE_HMR_RUNTIME__')
  if (!runtime) throw new Error("Vue's production build cannot update components")
  return runtime
}

/** @param {any} exported a class component keeps its options apart */
const optionsOf = exported => exported?.__vccOpts ?? exported

/**
 * @param {string} id
 * @param {Record<string, any>} runtime
 * @param {any[]} built the component, and the function for its v-bind() values
 */
export function track(id, runtime, [exported, readVariables]) {
  page.vue = runtime.vue
  noteDefinition()
  const options = optionsOf(exported)
  if (typeof options !== 'object' || !Object.isExtensible(options)) return
  const other = components.get(options.__hmrId)
  if (other && other.id !== id) other.borrowed = true // this one is that one, or a copy of it
  /** @type {Component} */
  const component = { id, options, readVariables, ownKeys: [], instances: new Set(), apps: new Set(), borrowed: components.has(id) || other?.options === options }
  components.set(id, component)
  prepare(component, options)
  Reflect.get(self, '__VUE_HMR_RUNTIME__')?.createRecord(id, options)
  watchForBorrowers(component)
}

/** @param {string} id */
export function forget(id) {
  components.delete(id)
}

/**
 * Makes one version of a component report its instances, in any copy too.
 * @param {Component} component
 * @param {Options} options
 */
function prepare(component, options) {
  options.__hmrId = component.id
  // Unlike setup, this hook also runs in a component that extends this one.
  options.beforeCreate = [options.beforeCreate ?? [], /** @this {any} */ function () { addInstance(component, this.$) }].flat()
  // A proxy keeps the function's length, by which Vue decides whether it gets a context.
  options.setup = new Proxy(options.setup ?? (() => {}), {
    apply(setup, that, parameters) {
      const instance = page.vue.getCurrentInstance()
      addInstance(component, instance)
      if (instance && component.readVariables) bindVariables(component, instance)
      return Reflect.apply(setup, that, parameters)
    },
  })
  component.ownKeys = Object.keys(options)
}

/**
 * @param {Component} component
 * @param {Instance} instance
 */
function addInstance(component, instance) {
  if (!instance || component.instances.has(instance)) return
  noteInstance(component, instance)
  component.instances.add(instance)
  component.apps.add(instance.appContext)
  instance.scope.cleanups.push(() => component.instances.delete(instance))
}

/**
 * @param {string} id
 * @param {boolean} recreates
 * @param {() => any[]} build
 */
export function update(id, recreates, build) {
  const component = components.get(id)
  if (!component) throw new Error('the component is a function, which its users hold on to')
  if ([...component.instances].some(hasFailed)) throw new Error('an instance of the component failed to mount')
  const [exported, readVariables] = build()
  if (recreates) recreate(component, optionsOf(exported), readVariables)
  else rerender(component, exported, readVariables)
}

/**
 * Takes over what a new template and new styles have made of an empty component.
 * @param {Component} component
 * @param {Options} built
 * @param {Function | undefined} readVariables
 */
function rerender(component, built, readVariables) {
  const { id, options } = component
  const instances = [...component.instances]
  if (component.isExtended) throw new Error('another component has a copy of the render function')
  // useCssModule() has handed out these objects.
  for (const [name, classes] of Object.entries(built.__cssModules ?? {})) {
    const shared = options.__cssModules[name]
    for (const key in shared) delete shared[key]
    Object.assign(shared, classes)
  }
  // A template can register components and directives by using them.
  for (const kind of ['components', 'directives'].filter(kind => built[kind])) {
    for (const target of [options, ...instances]) target[kind] = { ...built[kind], ...target[kind] }
  }
  rebindVariables(component, readVariables)
  patchThoroughly(instances, () => vueRuntime().rerender(id, built.render ?? options.render))
}

/**
 * @param {Component} component
 * @param {Options} next
 * @param {Function | undefined} readVariables
 */
function recreate(component, next, readVariables) {
  const { id, options } = component
  if (component.borrowed) throw new Error("other code has read the component's options")
  if (typeof next !== 'object' || components.has(next.__hmrId)) throw new Error('the component has a new form')
  if (options.beforeRouteEnter || next.beforeRouteEnter) throw new Error('beforeRouteEnter runs only on navigation')
  // Vue would drop what other code has added, such as install.
  const added = Object.entries(options).filter(([key]) => !component.ownKeys.includes(key))
  component.readVariables = readVariables
  prepare(component, next)
  for (const [key, value] of added) next[key] ??= value
  for (const app of component.apps) {
    for (const cache of [app.propsCache, app.emitsCache, app.optionsCache]) cache.delete(options)
  }
  component.instances.forEach(dropIfPutAway)
  const instances = [...component.instances]
  vueRuntime().reload(id, next)
  // An owner with v-once would keep the old instance.
  const owners = instances.map(({ vnode }) => vnode.ctx).filter(owner => owner?.renderCache.some(isOnce))
  for (const type of new Set(owners.map(owner => owner.type))) vueRuntime().rerender(type.__hmrId, type.render)
  page.vue.nextTick().then(() => {
    if (instances.some(isStillShown) || [...component.instances].some(hasFailed)) page.reload('an instance of the component could not be replaced')
  }, page.reload)
}

/**
 * Static nodes have the patch flag -1. Vue empties the entry of a v-once node that it unmounts.
 * @param {any} cached an entry of a render function's cache
 */
function isOnce(cached) {
  return cached === undefined || cached?.__v_isVNode && cached.patchFlag !== -1
}

/** @param {Instance} instance */
function hasFailed(instance) {
  return !instance.isMounted && !instance.asyncDep && !instance.suspense?.pendingBranch
}

/** @param {Instance} instance */
function isStillShown(instance) {
  const isWaiting = instance.asyncDep && !instance.asyncResolved
  return instance.scope.active && !isWaiting
}

/**
 * Unmounts an instance that keep-alive has put away. Vue replaces only those that are shown.
 * @param {Instance} instance
 */
function dropIfPutAway(instance) {
  const keptAlive = 256 | 512 // the shape flags with which Vue would put it away again
  // The cache may hold a wrapper, such as that of an async component.
  let kept = instance
  while (!kept.isDeactivated && kept.parent?.subTree?.component === kept) kept = kept.parent
  const { parent, vnode, isDeactivated } = kept
  for (const [key, cached] of isDeactivated ? parent.__v_cache : []) {
    if (cached.component !== kept) continue
    parent.__v_cache.delete(key)
    vnode.shapeFlag &= ~keptAlive
    parent.ctx.renderer.um(vnode, parent, null, true)
  }
}
