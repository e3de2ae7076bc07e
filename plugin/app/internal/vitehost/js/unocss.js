// UnoCSS loads its stylesheet as a placeholder, and fills that in while Vite renders chunks.
// This asks its API for the same CSS, which Go does once every module has been transformed.
'use strict'

const placeholder = /#--unocss--\s*\{\s*layer\s*:\s*([^;}\s]+)[^}]*\}/g
const allLayers = '__ALL__'

/** The plugins whose renderChunk or generateBundle does nothing else. */
const replacedPlugins = ['unocss:global:build:generate', 'unocss:global:build:bundle']

/**
 * Fills in the placeholders of the stylesheets that UnoCSS has loaded.
 * @param {import('./types').Session} session
 * @param {string[]} sheets
 */
async function fillLayers(session, sheets) {
  const context = session.plugins.find(plugin => plugin.name === 'unocss:api').api.getContext()
  await context.flushTasks()
  const result = await context.uno.generate(context.tokens, { minify: true })
  const importedApart = sheets.flatMap(sheet => [...sheet.matchAll(placeholder)].map(match => match[1]))
  return sheets.map(sheet => sheet.replace(placeholder, (_, layer) => {
    return layer === allLayers ? result.getLayers(undefined, importedApart) : result.getLayer(layer) ?? ''
  }))
}

module.exports = { replacedPlugins, fillLayers }
