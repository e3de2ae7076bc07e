/**
 * @typedef {Record<string, any>} Exports
 * @typedef {((request: string) => Promise<unknown>) & { exports: Exports }} Import
 * @typedef {(dynamicImport: Import, require: (request: string) => Exports) => void} Chunk
 */

/**
 * Runs an application's main chunk, and loads the others when it imports them.
 * @param {Record<string, Chunk>} chunks those that have arrived, by name
 * @param {string} main
 * @param {Record<string, string[]>} needs the URLs of the scripts and styles of each lazy chunk
 * @param {Record<string, string>} byKey the names of the lazy chunks that are imported by a key
 * @param {(chunk: string) => Promise<unknown>} [prepare] loads what else a lazy chunk needs
 */
export function start(chunks, main, needs, byKey, prepare) {
  const self = /** @type {HTMLScriptElement} */ (document.currentScript)
  /** @type {Map<string, Promise<unknown>>} */
  const fetched = new Map()
  /** @type {Map<string, Import>} */
  const started = new Map()
  /** @param {string} request */
  const nameOf = request => byKey[request] || request.slice(request.lastIndexOf('/') + 1)

  /** @param {string} file */
  function fetchOnce(file) {
    if (!fetched.has(file)) {
      fetched.set(file, new Promise((resolve, reject) => {
        const url = new URL(file, self.src).href
        const element = file.endsWith('.css')
          ? Object.assign(document.createElement('link'), { rel: 'stylesheet', href: url })
          : Object.assign(document.createElement('script'), { src: url })
        element.nonce = self.nonce
        element.addEventListener('load', resolve)
        element.addEventListener('error', () => {
          fetched.delete(file) // so that the next visit tries again
          element.remove()
          reject(chunkError(url))
        })
        document.head.appendChild(element)
      }))
    }
    return fetched.get(file)
  }

  /**
   * Applications recognise webpack's error, to reload the page after a new release.
   * @param {string} name
   */
  function chunkError(name) {
    return Object.assign(new Error(`Loading chunk ${name} failed`), { name: 'ChunkLoadError' })
  }

  /** @param {string} request */
  function run(request) {
    const name = nameOf(request)
    let chunk = started.get(name)
    if (!chunk) {
      if (!chunks[name]) throw chunkError(name) // a server may answer with its page
      chunk = Object.assign(load.bind(undefined), { exports: {} })
      chunks[name].call(undefined, chunk, run)
      started.set(name, chunk)
    }
    return chunk.exports
  }

  /**
   * A chunk runs once its styles apply, so that it can measure the page.
   * @param {string} request
   * @returns {Promise<unknown>}
   */
  function load(request) {
    return Promise.all([...needs[nameOf(request)].map(fetchOnce), prepare && prepare(nameOf(request))]).then(() => {
      const exports = run(request)
      // Vue and vue-router take the default export only of what is marked as a module.
      return Object.defineProperty(exports.$lazy || exports, '__esModule', { value: true })
    })
  }

  /**
   * A chunk copies what it imports, and must do so again once it has run a module that another chunk holds.
   * @param {(() => unknown)[]} initializers
   * @param {() => void} copy
   */
  run.follow = (initializers, copy) => initializers.map(initialize => {
    let copied = false
    return () => {
      const result = initialize()
      if (!copied) copy()
      copied = true
      return result
    }
  })

  run(main)
}
