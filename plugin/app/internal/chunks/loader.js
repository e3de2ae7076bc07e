/**
 * @typedef {Record<string, any>} Values
 * @typedef {(loader: Loader) => void} Scope declares some modules, and runs none
 *
 * @typedef {object} Table
 * @property {string} self the URL of this script. Like those in files, it starts at the output folder.
 * @property {string} up the way from this script to the output folder
 * @property {string} [publicPath] absent if it is relative
 * @property {string} [build] set if the build has other entries
 * @property {string[]} files
 * @property {number[]} scripts the files that the entry needs
 * @property {number[]} styles the files that the page has linked
 * @property {string[]} start the keys of the entry's modules
 * @property {Record<string, number[]>} lazy the files that each lazy module needs
 *
 * @typedef {object} Loader what scopes see
 * @property {Values} values the variables that scopes share, by key
 * @property {(exports: Values, takeImports?: (values: Values) => void) => void} link
 * @property {(key: string, interop?: 1 | 2) => Promise<unknown>} load
 * @property {(namespace: Values) => unknown} callable
 * @property {unknown} async
 * @property {string} publicPath
 * @property {string} [nonce]
 * @property {(table: Table, scopes: Scope[]) => void} start
 */

/**
 * Starts an entry. Entries of one build that meet on a page use one loader, so their modules run once.
 * @param {Record<string, any>} arrived the scopes of each script that has run, by its URL
 * @param {Table} entry
 * @param {(() => unknown) | 0} asyncModules
 * @param {((key: string) => Promise<unknown>) | 0} loadStyles replaces the loading of CSS
 * @param {Scope[]} ownScopes esbuild's helpers, and perhaps the entry's modules
 */
export function start(arrived, entry, asyncModules, loadStyles, ownScopes) {
  if (entry.build && arrived[entry.build]) return arrived[entry.build].start(entry, ownScopes)

  // A script of type module is not the current one.
  const script = /** @type {HTMLScriptElement | undefined} */ (document.currentScript) || Array.from(document.scripts).find(({ src }) => src.includes(entry.self))
  const folder = script && script.src ? new URL(entry.up, script.src).href : entry.publicPath || ''
  const publicPath = entry.publicPath || folder
  /** @type {Record<string, string[]>} */
  const needs = {}
  /** @type {Record<string, { promise?: Promise<unknown>, element?: Element, tries: number, declared?: boolean }>} */
  const files = {}
  /** @type {Record<string, unknown>} */
  const namespaces = {}
  /** @type {Values} */
  const values = {}
  /** @type {((values: Values) => void)[]} */
  const unlinked = []

  /** @type {Loader} */
  const loader = {
    values,
    publicPath,
    nonce: script && script.nonce,
    async: asyncModules && asyncModules(),
    link(exports, takeImports) {
      Object.assign(values, exports)
      if (takeImports) unlinked.push(takeImports)
    },
    // A module runs once its styles apply, so that it can measure the page.
    load: (key, interop) => Promise.all([...needs[key].map(fetchOnce), loadStyles && loadStyles(key)]).then(() => {
      declare(needs[key], [])
      const result = values[key]()
      if (interop) return namespaces[key + interop] || (namespaces[key + interop] = fromCommonJS(result, interop))
      return Promise.resolve(result).then(() => markAsModule(values[key + '$'] || {}))
    }),
    // Rollup lets CommonJS call an ES module whose default export is a function.
    callable(namespace) {
      const main = namespace.default
      if (typeof main !== 'function') return namespace
      /** @this {unknown} */
      function call() {
        return new.target ? Reflect.construct(main, arguments, new.target) : main.apply(this, arguments)
      }
      call.prototype = main.prototype
      const members = Object.getOwnPropertyDescriptors(namespace)
      delete members.prototype
      return Object.defineProperties(call, members)
    },
    start(table, scopes) {
      const named = (/** @type {number[]} */ list) => list.map(index => table.files[index])
      for (const key of Object.keys(table.lazy)) needs[key] = named(table.lazy[key])
      for (const file of named(table.styles)) stateOf(file).promise = Promise.resolve()
      const scripts = named(table.scripts)
      const run = () => {
        declare(scripts, scopes)
        for (const key of table.start) values[key]()
      }
      if (scripts.every(file => arrived[file])) run()
      else Promise.all(scripts.map(fetchOnce)).then(run)
    },
  }

  /** @param {string} file */
  function stateOf(file) {
    return files[file] || (files[file] = { tries: 0 })
  }

  /**
   * Declares the modules of some files. Their imports are taken last, as those may go in a circle.
   * @param {string[]} list
   * @param {Scope[]} first
   */
  function declare(list, first) {
    for (const scope of first) scope(loader)
    for (const file of list) {
      if (stateOf(file).declared) continue
      stateOf(file).declared = true
      for (const scope of arrived[file] || []) scope(loader)
    }
    for (const takeImports of unlinked.splice(0)) takeImports(values)
  }

  /** @param {string} file */
  function fetchOnce(file) {
    const state = stateOf(file)
    if (arrived[file] || state.promise) return state.promise
    // A cache may have kept the bad answer.
    const retry = state.tries ? `${file.includes('?') ? '&' : '?'}retry=${state.tries}` : ''
    const url = (loader.publicPath === publicPath ? folder : loader.publicPath) + file + retry
    const isCSS = /\.css(\?|$)/.test(file)
    // A server that has rendered the route has linked its styles.
    if (isCSS && !retry && Array.from(document.styleSheets).some(({ href }) => href === url)) return
    const element = isCSS
      ? Object.assign(document.createElement('link'), { rel: 'stylesheet', href: url })
      : Object.assign(document.createElement('script'), { src: url })
    state.tries++
    if (loader.nonce) element.nonce = loader.nonce
    if (script && script.crossOrigin) element.crossOrigin = script.crossOrigin
    state.promise = new Promise(resolve => {
      // A server may answer with its page, and status 200.
      element.addEventListener('load', () => resolve(isCSS ? isStylesheet(/** @type {HTMLLinkElement} */ (element)) : arrived[file]))
      element.addEventListener('error', () => resolve(false))
    }).then(loaded => {
      if (loaded) return
      state.promise = undefined
      // Applications recognise webpack's error, and reload the page to get a new release.
      const message = `Loading ${isCSS ? 'CSS ' : ''}chunk ${url} failed`
      throw Object.assign(new Error(message), { name: 'ChunkLoadError', request: url }, isCSS && { code: 'CSS_CHUNK_LOAD_FAILED' })
    })
    // A stylesheet that is tried again keeps its place in the cascade.
    if (state.element && state.element.parentNode) state.element.replaceWith(element)
    else document.head.appendChild(element)
    state.element = element
    return state.promise
  }

  /**
   * A sheet with no rules was something else, or holds only what this browser does not know.
   * @param {HTMLLinkElement} link
   */
  function isStylesheet(link) {
    try {
      if (/** @type {CSSStyleSheet} */ (link.sheet).cssRules.length) return true
    } catch {
      // The rules of another origin cannot be read.
      if (link.sheet && new URL(link.href).origin !== location.origin) return true
    }
    return fetch(link.href, { cache: 'force-cache' }).then(response => !/html/.test(response.headers.get('content-type') || ''), () => true)
  }

  /**
   * Vue and vue-router take the default export only of what is marked as a module.
   * @param {Values} namespace
   */
  function markAsModule(namespace) {
    if (!namespace.__esModule) Object.defineProperty(namespace, '__esModule', { value: true })
    return Object.defineProperty(namespace, Symbol.toStringTag, { value: 'Module' })
  }

  /**
   * Returns what import() gives for a CommonJS module.
   * @param {any} exports
   * @param {1 | 2} interop 1 follows Babel's mark __esModule, and 2 ignores it as Node does
   */
  function fromCommonJS(exports, interop) {
    const isObject = Object(exports) === exports
    if (isObject && (interop === 1 && exports.__esModule || typeof exports.then === 'function')) return exports
    /** @type {Values} */
    const namespace = { default: exports }
    for (let from = isObject && exports; from && from !== Object.prototype && from !== Array.prototype && from !== Function.prototype; from = Object.getPrototypeOf(from)) {
      for (const name of Object.getOwnPropertyNames(from)) {
        if (name in namespace || name === '__esModule') continue
        Object.defineProperty(namespace, name, { get: () => exports[name], enumerable: Object.prototype.propertyIsEnumerable.call(from, name) })
      }
    }
    return markAsModule(namespace)
  }

  if (entry.build) arrived[entry.build] = loader
  loader.start(entry, ownScopes)
}
