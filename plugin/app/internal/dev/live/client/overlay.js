/** @type {HTMLElement | undefined} */
let overlay
let shown = ''

/**
 * Covers the page with the errors of a build, or uncovers it if there are none.
 * @param {string[]} errors
 */
export function showErrors(errors) {
  const text = errors.join('')
  if (text === shown) return
  shown = text
  overlay?.remove()
  if (!text) return

  // Inline styles need no leave of a content security policy, and outrank the page's rules.
  overlay = document.createElement('esvue-overlay')
  overlay.setAttribute('role', 'alert')
  overlay.style.cssText = `all: initial; position: fixed; inset: 0; z-index: 2147483647; overflow: auto;
    padding: 2em; background: #1b1b1ff2; color: #ffd9d9; white-space: pre; font: 14px/1.5 ui-monospace, Menlo, Consolas, monospace`
  const close = document.createElement('button')
  close.style.cssText = 'all: revert; position: fixed; top: 1em; right: 2em'
  close.textContent = 'Close'
  close.addEventListener('click', () => overlay?.remove())
  overlay.append(text, close)
  document.body.append(overlay)
}
