// What the main module of a component calls to put it together.
// A function that takes the component changes it and returns it.

/**
 * Options, a function, or a class that a decorator has given options.
 * @typedef {any} Component
 */

/**
 * @param {Component} component
 * @param {Record<string, unknown>} added
 */
export function withOptions(component, added) {
  const options = component.__vccOpts || component
  Object.assign(options, added)
  // A class makes new options each time that it is asked for them, so these take its place.
  return options
}

/**
 * Calls a function first when each instance is set up.
 * @param {Component} component
 * @param {() => void} prepare
 */
export function beforeSetup(component, prepare) {
  const options = component.__vccOpts || component
  const setup = options.setup
  // Vue passes the context only to a function that declares it.
  options.setup = (/** @type {unknown} */ props, /** @type {unknown} */ context) => {
    prepare()
    return setup ? setup(props, context) : undefined
  }
  return options
}

/**
 * Adds the component's file to the modules of each server render that uses it.
 * @param {Component} component
 * @param {() => {modules?: Set<string>} | undefined} useContext
 * @param {string} file
 */
export function withServerContext(component, useContext, file) {
  return beforeSetup(component, () => {
    const context = useContext()
    if (!context) return
    context.modules = context.modules || new Set()
    context.modules.add(file)
  })
}

/**
 * Passes the component to the module that a custom block has become.
 * @param {Component} component
 * @param {{default?: unknown}} block
 */
export function withBlock(component, block) {
  if (typeof block.default === 'function') block.default(component)
  return component
}

/**
 * Joins the class names of the CSS modules that share a member such as $style.
 * @param {Record<string, string>[]} modules
 */
export function mergeClasses(...modules) {
  /** @type {Map<string, string>} */
  const merged = new Map()
  for (const classes of modules) {
    for (const [name, value] of Object.entries(classes)) {
      const earlier = merged.get(name)
      merged.set(name, earlier && earlier !== value ? `${earlier} ${value}` : value)
    }
  }
  return Object.fromEntries(merged)
}
