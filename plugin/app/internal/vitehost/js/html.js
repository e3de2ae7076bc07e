// Runs transformIndexHtml.
'use strict'
const { callHook } = require('./context')
const { bundleOf } = require('./output')

const voidElements = ['base', 'link', 'meta']

/** @type {Record<string, {anchors: RegExp[], after: boolean}>} Tags go beside the first anchor that the page has. */
const places = {
  'head-prepend': { anchors: [/<head(\s[^>]*)?>/i, /<html(\s[^>]*)?>/i, /<!doctype[^>]*>/i, /^/], after: true },
  head: { anchors: [/<\/head\s*>/i, /<body[\s>]/i, /$/], after: false },
  'body-prepend': { anchors: [/<body(\s[^>]*)?>/i, /<\/head\s*>/i, /$/], after: true },
  body: { anchors: [/<\/body\s*>/i, /<\/html\s*>/i, /$/], after: false },
}

/**
 * @param {any} content a string of HTML, or a list of tag descriptors
 * @returns {string}
 */
function serialize(content) {
  if (!Array.isArray(content)) return content ?? ''
  return content.map(({ tag, attrs = {}, children }) => {
    const attributes = Object.entries(attrs).filter(([, value]) => value !== false && value != null).map(([name, value]) => {
      return value === true ? ` ${name}` : ` ${name}="${String(value).replace(/[&"<]/g, c => `&#${c.charCodeAt(0)};`)}"`
    })
    return `<${tag}${attributes.join('')}>` + (voidElements.includes(tag) ? '' : `${serialize(children)}</${tag}>`)
  }).join('')
}

/**
 * @param {string} html
 * @param {any[]} tags
 */
function inject(html, tags) {
  for (const [name, { anchors, after }] of Object.entries(places)) {
    const added = serialize(tags.filter(tag => (tag.injectTo in places ? tag.injectTo : 'head-prepend') === name))
    const anchor = /** @type {RegExp} */ (anchors.find(candidate => candidate.test(html)))
    html = html.replace(anchor, found => after ? found + added : added + found)
  }
  return html
}

/**
 * @param {import('./types').Session} session
 * @param {{html: string, url: string, file: string, built: boolean}} page built is set once it has the tags of the built files
 * @param {import('./types').Notes} notes
 * @param {import('./types').Go} go
 */
async function transformPage(session, { html, url, file, built }, notes, go) {
  /** @type {Record<string, any> | undefined} */
  let bundle
  const context = {
    path: url, filename: file,
    // Few hooks look at it, and it holds the whole output.
    get bundle() { return built ? bundle ??= bundleOf(go.callSync('build')) : undefined },
  }
  for (const hook of session.hooks('transformIndexHtml')) {
    // The tags that a plugin adds only to builds, such as a service worker's, have nothing to load under the server.
    if (built === (hook.group === 'pre') || built && session.serving && hook.plugin.apply === 'build') continue
    const result = await callHook(session, hook, notes, [html, context])
    if (typeof result === 'string') html = result || html
    else if (result) html = Array.isArray(result) ? inject(html, result) : inject(result.html || html, result.tags ?? [])
  }
  return html
}

module.exports = { transformPage }
