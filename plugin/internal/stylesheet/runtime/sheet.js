// Style sheets that travel in JavaScript.

/** @typedef {{ id: string, css: string }} Piece The content of one style element. */
/** @typedef {{ sheet: Sheet, conditions: string[] }} Import An imported sheet, and the at-rules around it from the inside out. */
/** @typedef {() => (Piece | Import)[]} Sheet A function, so that sheets can import each other. */

/** @type {Sheet[]} */
const shared = []

/**
 * Registers a sheet that belongs to no component, and so goes wherever any other goes.
 * @param {Sheet} sheet
 */
export function share(sheet) {
  shared.push(sheet)
}

/** @type {WeakMap<object, { sheets: Set<Sheet>, ids: Set<string> }>} */
const delivered = /* @__PURE__ */ new WeakMap()

/**
 * Calls add, in order, for each piece that a target needs for a sheet and does not have yet.
 * @param {object} target
 * @param {Sheet} sheet
 * @param {(piece: Piece) => void} add
 */
export function deliver(target, sheet, add) {
  const has = delivered.get(target) ?? { sheets: new Set(), ids: new Set() }
  if (has.sheets.has(sheet)) return
  delivered.set(target, has)
  for (const next of shared.concat(sheet)) {
    if (has.sheets.has(next)) continue
    has.sheets.add(next)
    flatten([next], [], piece => {
      if (!has.ids.has(piece.id)) add(piece)
      has.ids.add(piece.id)
    })
  }
}

/**
 * @param {Sheet[]} chain the sheet, and then those that import it
 * @param {string[]} conditions
 * @param {(piece: Piece) => void} add
 */
function flatten(chain, conditions, add) {
  for (const part of chain[0]()) {
    if ('id' in part) {
      add({
        id: part.id + encodeURIComponent(conditions.join()),
        css: conditions.reduce((css, condition) => `${condition}{${css}}`, part.css),
      })
    } else if (!chain.includes(part.sheet)) {
      flatten([part.sheet].concat(chain), part.conditions.concat(conditions), add)
    }
  }
}
