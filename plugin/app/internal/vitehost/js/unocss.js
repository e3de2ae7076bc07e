// UnoCSS loads its stylesheet as a placeholder, and fills that in while Vite renders chunks.
// This asks its API for the same CSS, which Go does once every module has been transformed.
'use strict'

const placeholder = /#--unocss--\s*\{\s*layer\s*:\s*([^;}\s]+)[^}]*\}/g
const allLayers = '__ALL__'

/**
 * Takes away the hooks by which one of UnoCSS's plugins would fill in its stylesheets.
 * @param {any} plugin
 */
function withoutRendering(plugin) {
  return plugin.name?.startsWith('unocss:global:build:') ? { ...plugin, renderChunk: undefined, generateBundle: undefined } : plugin
}

/**
 * Fills in the placeholders of the stylesheets that UnoCSS has loaded.
 * @param {import('./types').Session} session
 * @param {string[]} sheets
 */
async function fillLayers(session, sheets) {
  const context = session.plugins.find(plugin => plugin.name === 'unocss:api').api.getContext()
  await (context.flushTasks?.() ?? Promise.all(context.tasks))
  const result = await context.uno.generate(context.tokens, { minify: true })
  const importedApart = sheets.flatMap(sheet => [...sheet.matchAll(placeholder)].map(match => match[1]))
  return sheets.map(sheet => sheet.replace(placeholder, (_, layer) => {
    return layer === allLayers ? result.getLayers(undefined, importedApart) : result.getLayer(layer) ?? ''
  }))
}

module.exports = { withoutRendering, fillLayers }
