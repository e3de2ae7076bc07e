// Runs modules that await at their top level, in the order that the language gives. The steps are
// those of "Cyclic Module Records" in ECMA-262. Other modules need none of this: they import no
// such module, and run when they are called.

/**
 * @typedef {object} Module
 * @property {() => void} imports calls the wrapper of each module that it imports
 * @property {() => any} body
 * @property {boolean} awaits whether the body is async
 * @property {Module[]} waiting the importers that wait for it
 * @property {number} pending how many imports it waits for
 * @property {number} index its place in the search, or 0 before that reaches it
 * @property {number} lowest the lowest index that it leads back to
 * @property {number} order when it began to wait, or 0 if it does not
 * @property {Module} [root] the first module of its cycle, once the search has left that
 * @property {[unknown]} [failure]
 * @property {Promise<void>} [promise]
 * @property {() => void} [resolve]
 * @property {(error: unknown) => void} [reject]
 */

/** Returns the function that makes the wrapper of such a module. */
export function asyncModules() {
  /** @type {Module[]} */
  const stack = []
  /** @type {Module | undefined} */
  let importer
  let clock = 0

  /** @param {Module} module */
  function visit(module) {
    if (module.failure) throw module.failure[0]
    if (module.index) return
    module.index = module.lowest = ++clock
    stack.push(module)
    const outer = importer
    importer = module
    try {
      module.imports()
    } finally {
      importer = outer
    }
    if (module.pending || module.awaits) module.order = ++clock
    if (!module.pending) start(module)
    if (module.lowest === module.index) {
      for (const member of stack.splice(stack.lastIndexOf(module))) member.root = module
    }
  }

  /**
   * @param {Module} parent
   * @param {Module} module
   */
  function depend(parent, module) {
    visit(module)
    if (!module.root) parent.lowest = Math.min(parent.lowest, module.lowest)
    const awaited = module.root || module
    if (awaited.failure) throw awaited.failure[0]
    if (awaited.order) {
      parent.pending++
      awaited.waiting.push(parent)
    }
  }

  /** @param {Module} module */
  function start(module) {
    const running = module.body()
    if (module.awaits) running.then(() => fulfil(module), (/** @type {unknown} */ error) => fail(module, error))
  }

  /** @param {Module} module */
  function settle(module) {
    module.order = 0
    if (module.resolve) module.resolve()
  }

  /** @param {Module} module */
  function fulfil(module) {
    if (module.failure) return
    settle(module)
    for (const next of release(module, []).sort((a, b) => a.order - b.order)) {
      if (next.failure) continue
      try {
        start(next)
        if (!next.awaits) settle(next)
      } catch (error) {
        fail(next, error)
      }
    }
  }

  /**
   * Adds to ready the importers that wait for nothing else.
   * @param {Module} module
   * @param {Module[]} ready
   */
  function release(module, ready) {
    for (const parent of module.waiting) {
      if ((parent.root || parent).failure || --parent.pending) continue
      ready.push(parent)
      if (!parent.awaits) release(parent, ready)
    }
    return ready
  }

  /**
   * @param {Module} module
   * @param {unknown} error
   */
  function fail(module, error) {
    if (module.failure) return
    module.failure = [error]
    if (module.reject) module.reject(error)
    for (const parent of module.waiting) fail(parent, error)
  }

  /** @param {Module} module */
  function evaluate(module) {
    module.promise = module.promise || new Promise((resolve, reject) => {
      module.resolve = resolve
      module.reject = reject
      try {
        visit(module)
        if (!module.order) resolve()
      } catch (error) {
        for (const member of stack.splice(0)) member.failure = [error]
        reject(error)
      }
    })
    return module.promise
  }

  return (/** @type {() => void} */ imports, /** @type {() => any} */ body, /** @type {boolean} */ awaits) => {
    /** @type {Module} */
    const module = { imports, body, awaits, waiting: [], pending: 0, index: 0, lowest: 0, order: 0 }
    return () => importer ? depend(importer, module) : evaluate(module.root || module)
  }
}
