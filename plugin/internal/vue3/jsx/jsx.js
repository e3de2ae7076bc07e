// What compiled JSX calls. Most of it is Vue's own.
import { isVNode } from 'vue'

export {
  Fragment, createTextVNode, createVNode, mergeProps, resolveComponent, resolveDirective, vModelCheckbox,
  vModelDynamic, vModelRadio, vModelSelect, vModelText, vShow, withDirectives,
} from 'vue'

/**
 * Reports whether a component's only child is its slots, or its default slot, and not content.
 * @param {unknown} child
 */
export function isSlots(child) {
  return typeof child === 'function' || Object.prototype.toString.call(child) === '[object Object]' && !isVNode(child)
}

/**
 * Returns the slots that a component's only child stands for.
 * @param {unknown} child
 */
export function toSlots(child) {
  return isSlots(child) ? child : { default: () => [child] }
}

/**
 * Turns { click: f } into { onClick: f }.
 * @param {Record<string, unknown>} handlers
 */
export function toListeners(handlers) {
  return Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [`on${name[0].toUpperCase()}${name.slice(1)}`, handler]))
}
