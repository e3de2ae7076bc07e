/**
 * Fetches a WebAssembly module and starts it.
 * @param {string} url
 * @param {WebAssembly.Imports} [imports]
 */
export function instantiate(url, imports) {
  return fetch(url).then(response => {
    if (!response.ok) throw new Error(`${url} answered ${response.status}`)
    // Compiling while it downloads needs the right media type, which not every server sends.
    if (WebAssembly.instantiateStreaming && response.headers.get('Content-Type') === 'application/wasm') {
      return WebAssembly.instantiateStreaming(response, imports)
    }
    return response.arrayBuffer().then(bytes => WebAssembly.instantiate(bytes, imports))
  }).then(result => result.instance)
}

/** @type {Map<string, string>} */
const blobs = new Map()

/**
 * Returns a URL from which a worker can load its code.
 * @param {string} code
 * @param {string} kind the name of the worker's constructor
 */
export function urlOfCode(code, kind) {
  const type = 'text/javascript;charset=utf-8'
  // Pages share a worker only if they give the same URL.
  if (kind === 'SharedWorker') return `data:${type},${encodeURIComponent(code)}`
  if (!blobs.has(code)) blobs.set(code, URL.createObjectURL(new Blob([code], { type })))
  return blobs.get(code)
}

/**
 * Returns the messages of two files as one object.
 * @param {any} earlier
 * @param {any} later
 * @returns {any}
 */
export function merge(earlier, later) {
  if (![earlier, later].every(value => value && typeof value === 'object' && !Array.isArray(value))) return later
  const merged = Object.assign({}, earlier)
  for (const key of Object.keys(later)) merged[key] = merge(earlier[key], later[key])
  return merged
}
