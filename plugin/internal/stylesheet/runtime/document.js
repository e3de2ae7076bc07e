// Adds style sheets to a document or a shadow root.
import { deliver } from 'esvue:style-sheet'

/** @typedef {import('./sheet.js').Sheet} Sheet */

/**
 * Adds a sheet to the page, if there is one.
 * @param {Sheet} sheet
 */
export function addToDocument(sheet) {
  if (typeof document !== 'undefined') addTo(document.head, sheet)
}

/**
 * @param {ShadowRoot | HTMLElement | null | undefined} root a component outside any shadow root has none
 * @param {Sheet} sheet
 */
export function addTo(root, sheet) {
  if (!root) return addToDocument(sheet)
  deliver(root, sheet, ({ id, css }) => {
    // A style that the server rendered is taken over, and moves to its place in source order.
    const style = root.querySelector(`style[data-vue-ssr-id="${id}"]`) ?? document.createElement('style')
    style.textContent = css
    root.appendChild(style)
  })
}
