// The values of v-bind() in styles. They are kept out of the script, so that an edit to them keeps state.
import { page } from './page.js'

/** @import { Component, Instance } from './types.js' */

/** @type {WeakMap<Instance, { value: number }>} makes the watcher of an instance's values run again */
const signals = new WeakMap()

/**
 * Has the current instance follow the component's latest v-bind() values.
 * @param {Component} component
 * @param {Instance} instance
 */
export function bindVariables(component, instance) {
  const signal = page.vue.ref(0)
  signals.set(instance, signal)
  page.vue.useCssVars(() => {
    void signal.value
    return valuesOf(component, instance)
  })
}

/**
 * @param {Component} component
 * @param {Instance} instance
 */
function valuesOf({ readVariables }, { proxy, props, setupState, data, ctx }) {
  return readVariables?.call(proxy, proxy, [], props, setupState, data, ctx) ?? {}
}

/**
 * Gives the instances of a component new v-bind() expressions.
 * @param {Component} component
 * @param {Function | undefined} readVariables
 */
export function rebindVariables(component, readVariables) {
  if (String(readVariables) === String(component.readVariables)) return
  for (const instance of component.instances) {
    for (const name in valuesOf(component, instance)) removeVariable(instance.subTree, `--${name}`)
  }
  component.readVariables = readVariables
  for (const instance of component.instances) {
    const signal = signals.get(instance)
    if (signal) signal.value++
    else if (instance.isMounted) bindLate(component, instance)
  }
}

/**
 * Binds the first v-bind() of an instance that has long been set up, and runs the hooks that this adds.
 * @param {Component} component
 * @param {Instance} instance
 */
function bindLate(component, instance) {
  page.vue.onUpdated(() => {
    if (signals.has(instance)) return
    const [beforeMount, mounted] = [instance.bm?.length, instance.m?.length]
    bindVariables(component, instance)
    for (const hook of [instance.bm?.slice(beforeMount) ?? [], instance.m?.slice(mounted) ?? []].flat()) hook()
  }, instance)
}

/**
 * @param {import('./types.js').VNode} root
 * @param {string} name
 */
function removeVariable(root, name) {
  if (root?.component) {
    removeVariable(root.component.subTree, name)
  } else if (root?.type === page.vue.Fragment) {
    for (const child of root.children) removeVariable(child, name)
  } else if (root?.el?.style) {
    root.el.style.removeProperty(name)
    if (!root.el.style.length) root.el.removeAttribute('style')
  }
}
