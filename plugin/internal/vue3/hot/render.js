// Makes instances render with new code, so that the page ends up as it would after a fresh load.

/** @import { Instance, VNode } from './types.js' */

/**
 * Calls rerender, in which Vue updates each instance, and does what Vue leaves out.
 * @param {Instance[]} instances
 * @param {() => void} rerender
 */
export function patchThoroughly(instances, rerender) {
  /** @type {unknown[]} Vue would only log them, and leave the page half patched */
  const errors = []
  const updates = instances.map(instance => instance.update)
  instances.forEach((instance, i) => {
    instance.update = () => {
      try {
        if (instance.scope.active && instance.subTree) patch(instance, updates[i])
      } catch (error) {
        errors.push(error)
      }
    }
    Object.assign(instance.update, updates[i])
  })
  try {
    rerender()
  } finally {
    instances.forEach((instance, i) => { instance.update = updates[i] })
  }
  if (errors.length) throw errors[0]
}

/**
 * A child may hand its slots to others, as a table's column does to the table's body. Vue does
 * not know of that, so all below a child with slots render again, once it has the new ones.
 * @param {Instance} instance
 * @param {() => void} update
 */
function patch(instance, update) {
  const holders = childrenOf(instance).filter(child => child.vnode.children).flatMap(withDescendants)
  const all = [instance, ...holders]
  const renders = all.map(one => one.render)
  /** @type {Set<Instance>} */
  const rendered = new Set()
  all.forEach((one, i) => {
    sign(one.subTree)
    if (!renders[i]) return
    one.render = function (/** @type {unknown[]} */ ...parameters) {
      rendered.add(one)
      try {
        return sign(renders[i].apply(this, parameters))
      } catch (error) {
        console.error(error) // Vue would stop in the middle of the patch, and the rest of the page lose its state
        return null
      }
    }
  })
  try {
    update()
    for (const holder of holders) {
      if (!rendered.has(holder) && holder.scope.active && holder.subTree) holder.update()
    }
  } finally {
    all.forEach((one, i) => {
      one.render = renders[i]
      unsign(one.subTree)
    })
  }
}

/**
 * @param {Instance} instance
 * @returns {Instance[]}
 */
function withDescendants(instance) {
  return [instance, ...childrenOf(instance).flatMap(withDescendants)]
}

/** @param {Instance} instance */
function childrenOf(instance) {
  /** @type {Set<Instance>} */
  const children = new Set()
  for (const tree of [instance.subTree, ...instance.__v_cache?.values() ?? []]) {
    walk(tree, vnode => vnode.component && children.add(vnode.component))
  }
  return [...children]
}

/**
 * Visits the nodes of a tree, but not those that its components render.
 * @param {VNode} tree a node, or an array of them as a render function may return it
 * @param {(vnode: VNode) => void} visit
 */
function walk(tree, visit) {
  if (Array.isArray(tree)) {
    for (const child of tree) walk(child, visit)
  } else if (tree?.__v_isVNode) {
    visit(tree)
    walk(tree.suspense?.activeBranch ?? tree.children, visit)
  }
}

/** @type {WeakMap<object, number>} */
const directiveNumbers = new WeakMap()
let directiveCount = 0
/** @type {Map<string, unknown>} the key that each signed key stands for */
const plainKeys = new Map()

/**
 * Vue takes for granted that an element keeps its directives. For one patch their list is part of its key.
 * @param {VNode} tree
 */
function sign(tree) {
  /** @type {Map<string, number>} */
  const counts = new Map()
  walk(tree, vnode => {
    if (!vnode.dirs || plainKeys.has(vnode.key) || typeof vnode.key === 'symbol') return
    const signature = `esvue ${vnode.key} ${vnode.dirs.map(numberOf)}`
    counts.set(signature, (counts.get(signature) ?? 0) + 1)
    const key = `${signature} ${counts.get(signature)}`
    plainKeys.set(key, vnode.key)
    vnode.key = key
    vnode.props = { ...vnode.props, key } // a root that takes attributes is cloned from these
  })
  return tree
}

/** @param {VNode} tree */
function unsign(tree) {
  walk(tree, vnode => {
    if (!plainKeys.has(vnode.key)) return
    vnode.key = plainKeys.get(vnode.key)
    vnode.props.key = vnode.key
  })
}

/** @param {{ dir: any }} binding */
function numberOf({ dir }) {
  const identity = dir.mounted ?? dir.beforeMount ?? dir.created ?? dir // Vue wraps a function anew each time
  if (!directiveNumbers.has(identity)) {
    directiveCount++
    directiveNumbers.set(identity, directiveCount)
  }
  return directiveNumbers.get(identity)
}
