// Collects style sheets in the context of vue-server-renderer, in the fields that
// vue-style-loader uses, so that components built with either can share a page.
import { deliver } from 'esvue:style-sheet'

/** @typedef {Record<string, { ids: string[], css: string, media?: string }>} Styles */
/** @typedef {{ _styles?: Styles, _renderStyles?: typeof render }} Context */

/**
 * @param {Context | null | undefined} context a render may have none
 * @param {import('../stylesheet/runtime/sheet.js').Sheet} sheet
 */
export function addTo(context, sheet) {
  if (!context) return
  const styles = (context._styles ??= {})
  if (!Object.getOwnPropertyDescriptor(context, 'styles')) {
    Object.defineProperty(context, 'styles', { enumerable: true, get: () => render(styles) })
    context._renderStyles = render
  }
  deliver(context, sheet, ({ id, css }) => {
    // An object would reorder keys that are all digits.
    styles[`esvue-${id}`] = { ids: [id], css: css.replace(/<\/(?=style)/gi, '<\\/') }
  })
}

/** @param {Styles} styles */
function render(styles) {
  return Object.values(styles)
    .map(({ ids, css, media }) => `<style data-vue-ssr-id="${ids.join(' ')}"${media ? ` media="${media}"` : ''}>${css}</style>`)
    .join('')
}
