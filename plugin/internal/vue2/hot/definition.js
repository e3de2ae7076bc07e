// Changes a component in place. Parents, routes and registries hold on to its options or its
// constructor, so those objects stay and take on the new content.

/** @import { Definition, Options } from './types.js' */

/** What Vue and its plugins read of any component, and what we have added. */
const ordinary = /^(?:_|name$|functional$|render$|staticRenderFns$|beforeCreate$|mounted$|updated$)/

/**
 * Notes if options are read before Vue takes them: by a spread, extends, or props: Other.props.
 * @param {Definition} definition
 */
export function watchForBorrowers(definition) {
  const options = definition.exports
  if (typeof options === 'function') return
  for (const key of definition.keys) {
    if (ordinary.test(key) || !Object.getOwnPropertyDescriptor(options, key)?.writable) continue
    let value = options[key]
    Reflect.defineProperty(options, key, {
      get() {
        definition.borrowed ||= !options._Ctor && !options.__ob__
        return value
      },
      set(next) {
        value = next
      },
    })
  }
}

/**
 * Gives the old export the content of the new one, and returns the definition that results.
 * @param {Definition} old
 * @param {Definition} next
 */
export function redefine(old, next) {
  if (old.borrowed || next.borrowed) throw new Error("other code has read the component's options")
  if (typeof old.exports !== typeof next.exports || nameOf(old) !== nameOf(next)) throw new Error('the component has a new name or form')
  if (old.options.beforeRouteEnter || next.options.beforeRouteEnter) throw new Error('beforeRouteEnter runs only on navigation')
  old.outdated = true
  if (typeof old.exports === 'function') {
    become(old.exports, next.exports)
  } else {
    // Keys that others have added, such as install, stay.
    for (const key of old.keys) delete old.options[key]
    for (const key of next.keys) old.options[key] = next.options[key]
    const constructors = old.options._Ctor
    for (const [base, constructor] of Object.entries(constructors ?? {})) {
      delete constructors[base]
      become(constructor, constructor.super.extend(old.options))
      constructors[base] = constructor
    }
    next.options = old.options
  }
  next.exports = old.exports
  return next
}

/** @param {Definition} definition */
function nameOf({ keys, options }) {
  return keys.includes('name') ? options.name : undefined // Vue.component adds one
}

/**
 * With the new cid, Vue takes existing instances for those of another component, and replaces them.
 * @param {any} constructor
 * @param {any} model
 */
function become(constructor, model) {
  for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(model))) Reflect.defineProperty(constructor, key, descriptor)
  constructor.prototype.constructor = constructor
  const { name, components } = constructor.options
  if (components[name] === model) components[name] = constructor
}

/**
 * Takes over what a new template and new styles have made of an empty component.
 * @param {Definition} definition
 * @param {Options} built
 */
export function retemplate(definition, built) {
  const { options } = definition
  if (built._compiled) {
    definition.render = built.render
    options.staticRenderFns.splice(0, Infinity, ...built.staticRenderFns)
  }
  for (const [member, classes] of Object.entries(built.__cssModules?.members ?? {})) {
    const shared = options.__cssModules.members[member]
    for (const name in shared) delete shared[name]
    Object.assign(shared, classes)
  }
  // A template can register components and directives by using them.
  for (const target of [options, ...Object.values(options._Ctor ?? {}).map(constructor => constructor.options)]) {
    for (const kind of ['components', 'directives']) {
      for (const name in built[kind]) (target[kind] ??= {})[name] ??= built[kind][name]
    }
  }
}
