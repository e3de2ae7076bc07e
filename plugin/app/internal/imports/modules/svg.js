/**
 * Parses an SVG file. Its ids get a prefix, since they will share a document with other files'.
 * @param {string} prefix
 * @param {string} markup
 */
function parse(prefix, markup) {
  const template = document.createElement('template')
  template.innerHTML = markup
  const svg = /** @type {SVGSVGElement} */ (template.content.querySelector('svg'))
  const ids = new Map()
  svg.querySelectorAll('[id]').forEach(element => {
    ids.set(element.id, `${prefix}_${element.id}`)
    element.id = ids.get(element.id)
  })
  /** @param {string} text */
  const relink = text => text.replace(/(url\(["']?#|^#)([^"')\s]+)/g, (all, start, id) => (ids.has(id) ? start + ids.get(id) : all))
  svg.querySelectorAll('*').forEach(element => {
    for (const attribute of Array.from(element.attributes)) {
      if (attribute.localName === 'href' || attribute.value.includes('url(')) attribute.value = relink(attribute.value)
    }
    if (element.localName === 'style') element.textContent = relink(element.textContent || '')
  })
  return svg
}

/** @type {SVGSVGElement | undefined} */
let sprite

/**
 * Adds a file to the page's sprite, so that <use href="#id"> shows it.
 * @param {string} id
 * @param {string} markup
 * @param {boolean} [inheritsStroke] makes the first stroke take the colour of the text, as vite-plugin-svg-icons does
 */
export function addSymbol(id, markup, inheritsStroke) {
  const namespace = 'http://www.w3.org/2000/svg'
  const svg = parse(id, markup)
  const stroked = svg.hasAttribute('stroke') ? svg : svg.querySelector('[stroke]')
  if (inheritsStroke && stroked) stroked.setAttribute('stroke', 'currentColor')
  const symbol = document.createElementNS(namespace, 'symbol')
  for (const { name, value } of Array.from(svg.attributes)) {
    if (/^(viewBox|preserveAspectRatio|class|overflow|role|(fill|stroke|aria)(-.+)?)$/.test(name)) symbol.setAttribute(name, value)
  }
  const size = ['width', 'height'].map(name => parseFloat(svg.getAttribute(name) || ''))
  if (!symbol.hasAttribute('viewBox') && size[0] && size[1]) symbol.setAttribute('viewBox', `0 0 ${size.join(' ')}`)
  symbol.id = id
  symbol.append(...Array.from(svg.childNodes))
  if (!sprite) {
    // Gradients do not show from inside display: none.
    const created = (sprite = document.createElementNS(namespace, 'svg'))
    created.setAttribute('aria-hidden', 'true')
    created.style.cssText = 'position: absolute; width: 0; height: 0'
    if (document.body) document.body.prepend(created)
    else document.addEventListener('DOMContentLoaded', () => document.body.prepend(created))
  }
  sprite.append(symbol)
  return { id, viewBox: symbol.getAttribute('viewBox'), content: symbol.outerHTML, node: symbol }
}

/**
 * Returns the function that gives a component the attributes and the content of a file.
 * @param {string} name
 * @param {string} markup
 */
export function reader(name, markup) {
  /** @type {{ attrs: Record<string, string>, html: string } | undefined} */
  let parts
  return () => {
    if (!parts) {
      const svg = parse(name, markup)
      parts = { attrs: {}, html: svg.innerHTML }
      for (const attribute of Array.from(svg.attributes)) parts.attrs[attribute.name] = attribute.value
    }
    return parts
  }
}
