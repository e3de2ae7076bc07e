/**
 * Returns a replacement for import() that loads a chunk together with what it needs.
 * @param {Record<string, string[]>} chunks for each chunk, its URL and those of its scripts and styles
 */
export function createImport(chunks) {
  /** @type {Map<string, Promise<unknown>>} */
  const links = new Map()
  /** @param {string} file */
  const locate = file => new URL(file, import.meta.url).href

  /** @param {string} href */
  function fetchOnce(href) {
    if (!links.has(href)) {
      links.set(href, new Promise((resolve, reject) => {
        const link = document.createElement('link')
        link.href = href
        if (href.endsWith('.css')) {
          link.rel = 'stylesheet'
          link.addEventListener('load', resolve)
          link.addEventListener('error', () => {
            links.delete(href) // so that the next visit tries again
            link.remove()
            reject(new Error(`Loading CSS chunk ${href} failed`))
          })
        } else {
          link.rel = 'modulepreload'
          resolve(undefined)
        }
        document.head.appendChild(link)
      }))
    }
    return links.get(href)
  }

  // A chunk runs once its styles apply, so that it can measure the page.
  return (/** @type {string} */ name) =>
    Promise.all(chunks[name].map(locate).map(fetchOnce))
      .then(() => import(locate(chunks[name][0])))
      // Vue and vue-router take the default export only of what is marked as a module.
      .then(chunk => (chunk.$lazy ? Object.defineProperty(chunk.$lazy, '__esModule', { value: true }) : chunk))
}
