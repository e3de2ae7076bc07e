// Stands in for @vue/composition-api, which would run each setup() a second time under Vue 2.7.
// Vue has the same functions built in. This adds what only the package had.
import Vue, { getCurrentInstance as currentInstance, h as createElement, useCssModule } from 'vue'

export * from 'vue'
export { useCssModule as useCSSModule }

/** @type {WeakMap<object, object>} */
const instances = new WeakMap()

/**
 * Returns the view of a component that has Vue 3's names.
 * @param {any} vm
 * @returns {object | undefined}
 */
function instanceOf(vm) {
  if (vm && !instances.has(vm)) {
    instances.set(vm, {
      proxy: vm,
      uid: vm._uid,
      type: vm.$options,
      emit: vm.$emit.bind(vm),
      update: vm.$forceUpdate.bind(vm),
      get parent() { return instanceOf(vm.$parent) },
      get root() { return instanceOf(vm.$root) },
      get data() { return vm.$data },
      get props() { return vm.$props },
      get attrs() { return vm.$attrs },
      get refs() { return vm.$refs },
      get vnode() { return vm.$vnode },
      get slots() { return vm._setupContext ? vm._setupContext.slots : vm.$scopedSlots },
      get setupContext() { return vm._setupContext },
      get isMounted() { return vm._isMounted },
      get isUnmounted() { return vm._isDestroyed },
    })
  }
  return instances.get(vm)
}

export function getCurrentInstance() {
  const current = currentInstance()
  return current && instanceOf(current.proxy)
}

/** @type {any} */
let spare

/**
 * Unlike Vue's, it also works outside a component.
 * @param {[any, any?, any?]} parameters
 */
export function h(...parameters) {
  if (currentInstance()) return createElement(...parameters)
  return (spare = spare || new Vue()).$createElement(...parameters)
}

/**
 * @param {object} component
 * @param {object} [propsData]
 */
export function createApp(component, propsData) {
  /** @type {any} */
  let root
  /** @type {Record<string, unknown>} */
  const provide = {}
  /** @type {Record<string, unknown>} */
  const app = {
    config: Vue.config,
    provide: (/** @type {string} */ key, /** @type {unknown} */ value) => { provide[key] = value; return app },
    mount: (/** @type {string} */ target) => (root = new Vue({ extends: component, provide, propsData })).$mount(target),
    unmount: () => root.$destroy(),
  }
  for (const name of /** @type {const} */ (['use', 'mixin', 'component', 'directive'])) {
    app[name] = (/** @type {unknown[]} */ ...parameters) => {
      const result = Reflect.apply(Vue[name], Vue, parameters)
      return result === Vue || parameters.length > 1 ? app : result
    }
  }
  return app
}

/** @this {any} */
function extendContext() {
  const { setup } = this.$options
  if (typeof setup !== 'function') return
  this.$options.setup = (/** @type {object} */ props, /** @type {object} */ context) => {
    for (const name of ['root', 'parent', 'refs', 'isServer', 'ssrContext']) {
      Object.defineProperty(context, name, { get: () => this['$' + name], configurable: true })
    }
    return setup(props, context)
  }
}

export default {
  /** @param {{ mixin(options: object): unknown }} base */
  install(base) {
    base.mixin({ beforeCreate: extendContext })
  },
}
