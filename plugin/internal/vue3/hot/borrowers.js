// Finds out whether other code holds a copy of a component's options, which an update would leave as it is.

/** @import { Component, Instance } from './types.js' */

/** What Vue and its plugins read of any component, and what we have added. */
const ordinary = /^(?:_|name$|beforeRoute)/

/** @type {Set<Component>} those whose options have just been read, perhaps by Vue for a first instance */
const suspects = new Set()

/**
 * Notes if options are read before Vue takes them: by a spread, or by props: Other.props.
 * @param {Component} component
 */
export function watchForBorrowers(component) {
  const { options } = component
  for (const key of component.ownKeys) {
    if (ordinary.test(key) || !Object.getOwnPropertyDescriptor(options, key)?.writable) continue
    let value = options[key]
    Reflect.defineProperty(options, key, {
      get() {
        if (!component.apps.size) suspect(component)
        return value
      },
      set(next) {
        value = next
      },
    })
  }
}

/** @param {Component} component */
function suspect(component) {
  if (!suspects.size) queueMicrotask(() => suspects.clear())
  suspects.add(component)
}

/** Another component's script has run, so the reads so far were those of modules, and not Vue's. */
export function noteDefinition() {
  for (const component of suspects) component.borrowed = true
  suspects.clear()
}

/**
 * @param {Component} component
 * @param {Instance} instance one that uses the component's options
 */
export function noteInstance(component, instance) {
  suspects.delete(component)
  // Vue itself copies the root of an application, and keeps that copy up to date.
  const isRoot = !instance.parent && instance.type.__hmrId === component.id
  if (instance.type === component.options || instance.type.__vccOpts === component.options || isRoot) return
  component.borrowed = true
  component.isExtended = true
}
