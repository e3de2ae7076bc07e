// UnoCSS loads its stylesheet as a placeholder, and fills that in while Vite renders chunks.
// This asks its API for the same CSS, which Go does again once every module has been transformed.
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
 * Fills in the placeholders of a stylesheet that UnoCSS has loaded.
 * @param {import('./types').Session} session
 * @param {string} sheet
 */
async function fillLayers(session, sheet) {
  const context = session.plugins.find(plugin => plugin.name === 'unocss:api').api.getContext()
  await (context.flushTasks?.() ?? Promise.all(context.tasks))
  const result = await context.uno.generate(context.tokens, { minify: true })
  for (const [, layer] of sheet.matchAll(placeholder)) session.layers.add(layer)
  return sheet.replace(placeholder, (_, layer) => layer === allLayers ? result.getLayers(undefined, [...session.layers]) : result.getLayer(layer) ?? '')
}

module.exports = { withoutRendering, fillLayers }
