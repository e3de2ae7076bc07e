// What the main module of a component calls to put it together. Each function changes the
// component and returns it. The syntax is ES5, which esbuild cannot compile down to.

/**
 * Options, or a constructor made by Vue.extend.
 * @typedef {any} Component
 */

/** @typedef {(target: any) => void} Injector */

/**
 * @param {Component} component
 * @returns {Record<string, any>}
 */
function optionsOf(component) {
  // A plain function, such as an async component, has no options and can take any.
  return typeof component === 'function' ? component.options || {} : component
}

/**
 * @param {Record<string, any>} options
 * @param {string} name
 * @param {(this: any, ...args: any[]) => void} hook
 */
function prependHook(options, name, hook) {
  options[name] = [hook].concat(options[name] || [])
}

/**
 * Calls a hook on each new instance or, for a functional component, on each render context.
 * @param {Record<string, any>} options
 * @param {(this: any) => void} hook
 */
function beforeRender(options, hook) {
  if (!options.functional) {
    // After the inherited hooks, so that a subclass's styles and class names win.
    options.beforeCreate = [].concat(options.beforeCreate || [], /** @type {any} */ (hook))
    return
  }
  var render = options.render
  options.render = function (/** @type {unknown} */ h, /** @type {unknown} */ context) {
    hook.call(context)
    return render(h, context)
  }
}

/**
 * Runs a render function that was compiled for an instance on a functional component's context.
 * @param {Function} render
 */
function onContext(render) {
  return function (/** @type {unknown} */ _, /** @type {any} */ context) {
    context._self = context
    context._renderProxy = context
    return render.call(context)
  }
}

/**
 * @param {Component} component
 * @param {Function & {_withStripped?: boolean}} render
 * @param {Function[]} [staticRenderFns]
 */
export function withRender(component, render, staticRenderFns) {
  var options = optionsOf(component)
  render._withStripped = true
  // The compiler cannot see functional: true in another file, or in a variable.
  options.render = options.functional && !render.length ? onContext(render) : render
  options.staticRenderFns = staticRenderFns || []
  options._compiled = true
  return component
}

/**
 * @param {Component} component
 * @param {Record<string, unknown>} added
 */
export function withOptions(component, added) {
  var options = optionsOf(component)
  for (var name in added) options[name] = added[name]
  return component
}

/**
 * Looks a tag up under the spellings that Vue tries.
 * @param {Record<string, unknown>} registry
 * @param {string} tag
 */
function findComponent(registry, tag) {
  var name = tag.replace(/-(\w)/g, function (_, letter) {
    return letter.toUpperCase()
  })
  return registry[tag] || registry[name] || registry[name.charAt(0).toUpperCase() + name.slice(1)]
}

/**
 * Lets a functional template use the components that it registers. Vue looks only among its parent's.
 * @param {Component} component
 */
export function withOwnComponents(component) {
  var options = optionsOf(component)
  var render = options.render
  options.render = function (/** @type {Function} */ h, /** @type {any} */ context) {
    var outer = context.parent.$options
    /** @type {(tag: unknown, data: unknown, children: unknown, normalization: unknown) => unknown} */
    var create = function (tag, data, children, normalization) {
      if (typeof tag === 'string' && !outer._base.config.isReservedTag(tag) && !findComponent(outer.components, tag)) {
        tag = findComponent(context.$options.components, tag) || tag
      }
      return h(tag, data, children, normalization)
    }
    return render(create, context)
  }
  return component
}

/**
 * Registers a component or a directive, unless the component has its own of that name.
 * @param {Component} component
 * @param {'components' | 'directives'} kind
 * @param {string} name
 * @param {unknown} asset
 */
export function withAsset(component, kind, name, asset) {
  var options = optionsOf(component)
  var registry = options[kind] || (options[kind] = {})
  if (!registry[name]) registry[name] = asset
  return component
}

/**
 * Adds the class names of a CSS module to a member such as $style.
 * @param {Component} component
 * @param {string} member
 * @param {Record<string, string>} classes
 */
export function withClasses(component, member, classes) {
  var options = optionsOf(component)
  // A subclass copies its parent's options, and must not add to its parent's classes.
  if (!options.__cssModules || options.__cssModules.owner !== options) {
    options.__cssModules = { owner: options, members: {} }
    var members = options.__cssModules.members
    beforeRender(options, function () {
      for (var name in members) this[name] = members[name]
    })
  }
  var merged = options.__cssModules.members[member] || (options.__cssModules.members[member] = {})
  Object.keys(classes).forEach(function (name) {
    var earlier = Object.prototype.hasOwnProperty.call(merged, name) && merged[name] !== classes[name]
    merged[name] = earlier ? merged[name] + ' ' + classes[name] : classes[name]
  })
  return component
}

/**
 * Keeps the custom properties of v-bind() on the root element, also when that element is replaced.
 * @param {Component} component
 * @param {(vm: any, setup: any) => Record<string, string>} read
 */
export function withVariables(component, read) {
  /** @this {any} */
  function values() {
    return read(this, this._setupProxy)
  }
  /** @this {any} */
  function write() {
    var style = this.$el.style
    var current = values.call(this)
    if (style) for (var name in current) style.setProperty(name, current[name])
  }
  var options = optionsOf(component)
  prependHook(options, 'updated', write)
  prependHook(options, 'mounted', function () {
    this.$watch(values, write, { immediate: true })
  })
  return component
}

/**
 * @param {Injector[]} injectors
 * @param {unknown} target
 */
function injectAll(injectors, target) {
  injectors.forEach(function (inject) {
    inject(target)
  })
}

/**
 * Adds the component's styles and its file to the context of each server render that uses it.
 * @param {Component} component
 * @param {Injector[]} injectors
 * @param {string} id
 */
export function withServerContext(component, injectors, id) {
  var options = optionsOf(component)
  // The renderer also calls this with the context, for a component that it takes from its cache.
  options._ssrRegister = /** @this {any} */ function (/** @type {any} */ given) {
    var vnode = given ? null : this.$vnode || (this.parent && this.parent.$vnode)
    var context = given || (vnode && vnode.ssrContext) || /** @type {any} */ (globalThis).__VUE_SSR_CONTEXT__
    injectAll(injectors, context)
    if (context && context._registeredComponents) context._registeredComponents.add(id)
  }
  beforeRender(options, options._ssrRegister)
  return component
}

/**
 * Adds the component's styles to the shadow root of each app that uses it.
 * @param {Component} component
 * @param {Injector[]} injectors
 */
export function withShadowStyles(component, injectors) {
  var options = optionsOf(component)
  beforeRender(options, function () {
    injectAll(injectors, (options.functional ? this.parent : this).$root.$options.shadowRoot)
  })
  return component
}

/**
 * Passes the component to the module that a custom block has become.
 * @param {Component} component
 * @param {{default?: unknown}} block
 */
export function withBlock(component, block) {
  if (typeof block.default === 'function') block.default({ exports: component, options: optionsOf(component) })
  return component
}
