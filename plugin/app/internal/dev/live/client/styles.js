// Keeps the page's stylesheets current. An edit replaces rules inside a stylesheet,
// and the build that follows replaces the stylesheet.

/** @import { SheetUpdate, Styles } from './types.js' */

/**
 * The stylesheets of an entry point, which stand before a comment that holds their place.
 * @typedef {{ anchor: Comment, links: HTMLLinkElement[], loaded: Promise<unknown> }} Slot
 */

/** @type {Styles} */
let urls = {}
/** @type {Map<string, Slot>} in the order of their loading */
const slots = new Map()
/** @type {Map<string, string[]>} the edits since the last build, by marker */
const edits = new Map()
/** @type {WeakSet<HTMLLinkElement>} */
const edited = new WeakSet()
/** @type {WeakMap<CSSStyleSheet, Map<string, { start: number, end: number }>>} */
const indexes = new WeakMap()

/** @param {string} url */
const absolute = url => new URL(url, base).href
let base = ''
let nonce = ''

/**
 * @param {Styles} styles
 * @param {string} entry
 * @param {HTMLScriptElement} script the entry's stylesheets follow it
 */
export function addEntry(styles, entry, script) {
  if (slots.has(entry)) return
  urls = { ...styles, ...urls }
  base = script.src
  nonce = script.nonce ?? ''
  const own = new Set(styles[entry].map(absolute))
  const links = [...document.querySelectorAll('link')].filter(link => own.has(link.href))
  const anchor = document.createComment('')
  ;(links[links.length - 1] ?? script).after(anchor)
  slots.set(entry, { anchor, links, loaded: Promise.resolve() })
  // So that the first edit is as quick as the rest.
  self.requestIdleCallback?.(() => links.forEach(link => link.sheet && indexOf(link.sheet)))
}

/**
 * Loads the stylesheets of a lazy entry point.
 * @param {string} entry
 */
export function load(entry) {
  if (!slots.has(entry)) {
    slots.set(entry, { anchor: document.head.appendChild(document.createComment('')), links: [], loaded: Promise.resolve() })
  }
  return relinkSlots(false)
}

/**
 * Replaces the stylesheets with those of a new build.
 * @param {Styles} styles
 */
export function relink(styles) {
  urls = styles
  edits.clear()
  return relinkSlots(true)
}

/** @param {boolean} dropEdits */
function relinkSlots(dropEdits) {
  const taken = new Set()
  for (const [entry, slot] of slots) {
    const wanted = (urls[entry] ?? []).map(absolute).filter(url => !taken.has(url))
    wanted.forEach(url => taken.add(url))
    const old = slot.links
    if (String(wanted) === String(old.map(link => link.href)) && !(dropEdits && old.some(link => edited.has(link)))) continue
    slot.links = wanted.map(href => Object.assign(document.createElement('link'), { rel: 'stylesheet', href, nonce }))
    // The old ones stay meanwhile, so that the page is never bare. They also stay until they
    // have loaded themselves, as a removed link never says so, and a lazy import may be waiting.
    slot.loaded = Promise.all([slot.loaded, ...slot.links.map(whenLoaded)]).then(() => old.forEach(link => link.remove()))
    slot.anchor.before(...slot.links)
  }
  return Promise.all([...slots.values()].map(slot => slot.loaded))
}

/** @param {HTMLLinkElement} link */
function whenLoaded(link) {
  return new Promise(resolve => {
    // A sheet also fails if only a remote one that it imports does.
    for (const event of ['load', 'error']) link.addEventListener(event, resolve)
  }).then(() => edits.forEach((rules, marker) => splice(link, marker, rules)))
}

/** @param {SheetUpdate} update */
export function replace({ marker, rules }) {
  edits.set(marker, rules)
  for (const slot of slots.values()) slot.links.forEach(link => splice(link, marker, rules))
}

/**
 * @param {HTMLLinkElement} link
 * @param {string} marker
 * @param {string[]} rules
 */
function splice(link, marker, rules) {
  const sheet = link.sheet
  const range = sheet && indexOf(sheet).get(marker)
  if (!range) return
  edited.add(link)
  const { start, end } = range
  for (; range.end > start; range.end--) sheet.deleteRule(range.end - 1)
  for (const rule of rules) {
    try {
      sheet.insertRule(rule, range.end)
      range.end++
    } catch {
      // In a stylesheet, the browser would skip this rule too.
    }
  }
  for (const later of indexOf(sheet).values()) {
    if (later.start > start) {
      later.start += range.end - end
      later.end += range.end - end
    }
  }
}

/**
 * Returns the range of the rules that follow each marker.
 * @param {CSSStyleSheet} sheet
 */
function indexOf(sheet) {
  let index = indexes.get(sheet)
  if (!index) {
    index = new Map()
    let range = { start: 0, end: 0 }
    for (const [at, rule] of [...sheet.cssRules].entries()) {
      if (rule instanceof CSSMediaRule && rule.conditionText.startsWith('esvue-')) {
        range = { start: at + 1, end: 0 }
        index.set(rule.conditionText, range)
      }
      range.end = at + 1
    }
    indexes.set(sheet, index)
  }
  return index
}
