// Makes an instance render with new code. Vue's patch takes for granted that the old and the new
// tree come from one template, and skips what could then not have changed.
import { page } from './page.js'

/** @import { Instance, VNode } from './types.js' */

/**
 * Renders an instance again, and with it all that shows its slots.
 * @param {Instance} vm
 */
export function refresh(vm) {
  vm._staticTrees = null
  rerender(vm)
  vm.$nextTick(() => vm.$children.filter(hasSlots).forEach(rerenderBelow))
}

/**
 * A child may hand its slots to others, as a table's column does to the table's body. Vue does
 * not know of that, so all below a child with slots render again, once it has the new ones.
 * @param {Instance} vm
 */
function rerenderBelow(vm) {
  rerender(vm)
  vm.$children.forEach(rerenderBelow)
}

/** @param {Instance} vm */
function rerender(vm) {
  // After an error Vue would keep the old tree, which a fresh load does not have.
  const lacksHandler = !vm.$options.renderError
  if (lacksHandler) vm.$options.renderError = () => vm._e()
  patchThoroughly(vm, true)
  const patch = vm._update
  vm.$forceUpdate()
  vm.$nextTick(() => {
    if (lacksHandler) delete vm.$options.renderError
    // An error in a patch stops Vue's scheduler for good.
    if (vm._update === patch && vm._watcher?.active) page.reload('the component could not render again')
  })
}

/** @type {WeakSet<Instance>} the instances that are about to patch in their own new code */
const changed = new WeakSet()

/**
 * Applies to the next patch of an instance.
 * @param {Instance} vm
 * @param {boolean} hasChanged if not, only its slots may have
 */
function patchThoroughly(vm, hasChanged) {
  if (hasChanged) changed.add(vm)
  const hadSlots = hasSlots(vm)
  vm._update = (/** @type {VNode} */ next, /** @type {boolean} */ hydrating) => {
    delete vm._update
    if (!changed.delete(vm) && !hadSlots && !hasSlots(vm)) return vm._update(next, hydrating)

    // $children has those that keep-alive has put away, and the tree has the abstract ones.
    const children = new Set(vm.$children)
    walk(vm._vnode, vnode => {
      vnode.isStatic = false
      if (vnode.componentInstance) children.add(vnode.componentInstance)
    })
    for (const child of children) {
      patchThoroughly(child, false)
      // Without $stable, and with $hasNormal, the child takes its parent's slots anew.
      child.$scopedSlots = Object.defineProperty({ ...child.$scopedSlots }, '$hasNormal', { value: true })
    }
    const root = vm.$el
    const trees = [vm._vnode, next]
    trees.forEach(tree => walk(tree, sign))
    try {
      vm._update(next, hydrating)
    } catch (error) {
      page.reload(error)
    } finally {
      trees.forEach(tree => walk(tree, unsign))
    }
    walk(next, dropEmptyAttributes)
    if (vm.$el !== root) adoptRoot(vm)
  }
}

/**
 * Gives a new root element what it gets only when the components around it are created.
 * @param {Instance} vm
 */
function adoptRoot(vm) {
  for (let inner = vm; inner.$vnode; inner = inner.$options.parent) {
    const { $vnode: placeholder, $options: { parent: host } } = inner
    const scopes = [placeholder.fnScopeId, host !== placeholder.fnContext && host?.$options._scopeId]
    for (const scope of scopes) if (scope) vm.$el.setAttribute?.(scope, '')
    if (host?._vnode?.componentInstance !== inner) return
    host.$forceUpdate() // for its v-bind()
  }
}

/** @param {Instance} vm */
function hasSlots(vm) {
  return Boolean(vm.$options._renderChildren || vm.$vnode?.data?.scopedSlots)
}

/**
 * @param {VNode} vnode
 * @param {(vnode: VNode) => void} visit
 */
function walk(vnode, visit) {
  if (!vnode) return
  visit(vnode)
  for (const child of vnode.children ?? []) walk(child, visit)
}

/**
 * Vue reuses an element only for a node with the same asyncFactory. For one patch, that holds
 * what Vue applies just once: the scope of the styles, and directives.
 * @param {VNode} vnode
 */
function sign(vnode) {
  if (!vnode.tag || vnode.asyncFactory) return
  /** @type {{ name: string, rawName?: string, expression?: string }[]} */
  const directives = vnode.data?.directives ?? []
  const once = directives.filter(({ name }) => name !== 'show' && name !== 'model').map(d => `${d.rawName ?? d.name}=${d.expression}`)
  vnode.asyncFactory = `${vnode.fnScopeId ?? vnode.context?.$options._scopeId} ${once}`
}

/** @param {VNode} vnode */
function unsign(vnode) {
  if (typeof vnode.asyncFactory === 'string') vnode.asyncFactory = undefined
}

/**
 * Vue empties these attributes when the template no longer has them.
 * @param {VNode} vnode
 */
function dropEmptyAttributes({ elm, data }) {
  if (!(elm instanceof Element)) return
  if (elm.getAttribute('style') === '') elm.removeAttribute('style')
  if (elm.getAttribute('class') === '' && data?.class === undefined && data?.staticClass === undefined) {
    elm.removeAttribute('class')
    Reflect.deleteProperty(elm, '_prevClass')
  }
}
