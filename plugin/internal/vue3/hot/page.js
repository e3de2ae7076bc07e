/** What the page's client lends to this one. */
export const page = {
  /** @type {(reason: unknown) => void} gives up on updating the page in place */
  reload() {},
  /** @type {any} the exports of Vue */
  vue: undefined,
}
