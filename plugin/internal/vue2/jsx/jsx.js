// What compiled JSX needs at run time. A bundle keeps only the parts that it uses.
import Vue, { getCurrentInstance } from 'vue'

/** @typedef {Record<string, any>} Data The data object of a vnode. */
/** @typedef {(...args: any[]) => any} Fn */
/** @typedef {Record<string, boolean>} Modifiers */

/** @type {any} The context of vnodes that are created while no instance is at work. */
let detached

/** @type {Fn} Creates a vnode for the instance that is rendering or being set up. */
export function h(...args) {
  const owner = getCurrentInstance()?.proxy ?? (detached ??= new Vue())
  return owner.$createElement(...args)
}

/**
 * Returns the h of a function.
 * @param {any} [self] its `this`
 * @param {unknown} [first] its first argument, if it is named render
 * @returns {Fn}
 */
export function creator(self, first) {
  if (typeof first === 'function') return /** @type {Fn} */ (first)
  return self?.$createElement ?? getCurrentInstance()?.proxy.$createElement ?? h
}

/**
 * Sets a property so that Vue notices, even if it is new or an index.
 * @type {(target: any, key: any, value: unknown) => unknown}
 */
export const set = (target, key, value) => Vue.set(target, key, value)

/** @type {(a: any, b: any) => any[]} */
const concat = (a, b) => [].concat(a, b)

/** @type {(a: Fn, b?: Fn) => Fn} */
const chain = (a, b) =>
  /** @this {unknown} */
  function (...args) {
    a.apply(this, args)
    b?.apply(this, args)
  }

/** @type {(earlier: Data, later: Data, join: Fn) => Data} */
function joinByKey(earlier, later, join) {
  const joined = { ...earlier }
  for (const key in later) joined[key] = joined[key] ? join(joined[key], later[key]) : later[key]
  return joined
}

/**
 * Merges data objects without changing them. Classes, styles, directives, listeners and hooks add up.
 * @param {...Data} layers
 */
export function merge(...layers) {
  /** @type {Data} */
  const data = {}
  for (const layer of layers) {
    for (const key in layer) {
      const earlier = data[key]
      const later = layer[key]
      if (!earlier) data[key] = later
      else if (key === 'attrs' || key === 'props' || key === 'domProps') data[key] = { ...earlier, ...later }
      else if (key === 'class' || key === 'style' || key === 'directives') data[key] = concat(earlier, later)
      else if (key === 'on' || key === 'nativeOn') data[key] = joinByKey(earlier, later, concat)
      else if (key === 'hook') data[key] = joinByKey(earlier, later, chain)
      else data[key] = later
    }
  }
  return data
}

/** The helpers that Vue gives compiled templates. @returns {Record<string, Fn>} */
const helpers = () => Vue.prototype

const systemKeys = ['ctrl', 'shift', 'alt', 'meta']
const buttons = ['left', 'middle', 'right']

/** @type {Record<string, [code: number | number[], name: string | string[]]>} */
const keys = {
  esc: [27, ['Esc', 'Escape']],
  tab: [9, 'Tab'],
  enter: [13, 'Enter'],
  space: [32, ' '],
  up: [38, ['Up', 'ArrowUp']],
  left: [37, ['Left', 'ArrowLeft']],
  right: [39, ['Right', 'ArrowRight']],
  down: [40, ['Down', 'ArrowDown']],
  delete: [[8, 46], ['Backspace', 'Delete']],
}

/** @type {(modifier: string) => boolean} */
const namesKey = (modifier) => !['stop', 'prevent', 'self', 'exact', 'middle', ...systemKeys].includes(modifier)

/** @type {(event: KeyboardEvent, key: string) => boolean} */
function isOtherKey(event, key) {
  const code = parseInt(key, 10)
  return code ? event.keyCode !== code : helpers()._k(event.keyCode, key, keys[key]?.[0], event.key, keys[key]?.[1])
}

/**
 * Applies the modifiers of vOn to a handler.
 * @param {Fn} handler
 * @param {...string} modifiers
 * @returns {Fn}
 */
export function guard(handler, ...modifiers) {
  return (event) => {
    const wanted = modifiers.filter(namesKey)
    if (wanted.length > 0 && !('button' in event) && wanted.every((key) => isOtherKey(event, key))) return null
    for (const modifier of modifiers) {
      if (modifier === 'stop') event.stopPropagation()
      if (modifier === 'prevent') event.preventDefault()
      if (
        (modifier === 'self' && event.target !== event.currentTarget) ||
        (modifier === 'exact' && systemKeys.some((key) => event[key + 'Key'] && !modifiers.includes(key))) ||
        (systemKeys.includes(modifier) && !event[modifier + 'Key']) ||
        (buttons.includes(modifier) && 'button' in event && event.button !== buttons.indexOf(modifier))
      ) {
        return null
      }
    }
    return handler(event)
  }
}

/** @type {(value: unknown, modifiers: Modifiers) => unknown} */
function convert(value, { trim, number }) {
  if (trim && typeof value === 'string') value = value.trim()
  return number ? helpers()._n(value) : value
}

/**
 * Adds v-model to the data of a component.
 * @type {(data: Data, read: Fn, write: Fn, modifiers: Modifiers) => Data}
 */
export function componentModel(data, read, write, modifiers) {
  /** @type {Fn} */
  const callback = (value) => void write(convert(value, modifiers))
  return { ...data, model: { value: read(), callback } }
}

/**
 * Adds v-model to the data of an input, a textarea or a select.
 * @type {(create: Fn, tag: string, data: Data, read: Fn, write: Fn, modifiers: Modifiers) => Data}
 */
export function fieldModel(create, tag, data, read, write, modifiers) {
  const { _i: indexOf, _q: equal } = helpers()
  const value = read()
  const attrs = { ...data.attrs }
  const domProps = { ...data.domProps }
  const type = tag === 'input' ? attrs.type : tag
  /** @type {Record<string, Fn>} */
  const on = {}

  /** Removes an attribute that only tells v-model what to assign. @type {(fallback: unknown, ...names: string[]) => unknown} */
  function take(fallback, ...names) {
    for (const group of [attrs, domProps]) {
      for (const name of names.filter((candidate) => candidate in group)) {
        fallback = group[name]
        delete group[name]
      }
    }
    return fallback
  }

  if (type === 'select') {
    on.change = ({ target }) => {
      const chosen = Array.from(target.options)
        .filter((option) => option.selected)
        .map((option) => convert('_value' in option ? option._value : option.value, { number: modifiers.number }))
      write(target.multiple ? chosen : chosen[0])
    }
  } else if (type === 'radio') {
    const own = convert(take(null, 'value'), { number: modifiers.number })
    domProps.checked = equal(value, own)
    on.change = () => void write(own)
  } else if (type === 'checkbox') {
    const own = convert(take(null, 'value'), { number: modifiers.number })
    const yes = take(true, 'true-value', 'trueValue')
    const no = take(false, 'false-value', 'falseValue')
    if (Array.isArray(value)) domProps.checked = indexOf(value, own) >= 0
    else domProps.checked = yes === true ? value : equal(value, yes)
    on.change = ({ target }) => {
      const current = read()
      const index = Array.isArray(current) ? indexOf(current, own) : -1
      if (!Array.isArray(current)) write(target.checked ? yes : no)
      else if (target.checked && index < 0) write([...current, own])
      else if (!target.checked && index >= 0) write(current.filter((_, i) => i !== index))
    }
  } else {
    // Vue replaces __r with the event that a range input fires in the browser at hand.
    const event = modifiers.lazy ? 'change' : type === 'range' ? '__r' : 'input'
    domProps.value = value
    on[event] = ({ target }) => {
      if (event !== 'input' || !target.composing) write(convert(target.value, modifiers))
    }
    if (modifiers.trim || modifiers.number) {
      const { context } = create(tag)
      on.blur = () => context.$forceUpdate()
    }
  }
  return merge({ on }, { ...data, attrs, domProps }, { directives: [{ name: 'model', value, modifiers }] })
}
