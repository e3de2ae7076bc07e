// The URLs of assets, in style sheets that travel in JavaScript.

/** The address of the running script, unless it is an ES module. */
export const scriptURL = /* @__PURE__ */ (() =>
  typeof document === 'undefined' ? undefined : /** @type {HTMLScriptElement | null} */ (document.currentScript)?.src)()

/**
 * Returns the CSS that refers to an asset.
 * @param {string} address
 * @param {string} [base] what the address is relative to, if not the page
 */
export function url(address, base) {
  if (base && address[0] === '.' && !/^(?:blob|data):/.test(base)) address = new URL(address, base).href
  return `url("${address.replace(/["\\\n\r\f]/g, c => `\\${c.charCodeAt(0).toString(16)} `)}")`
}
