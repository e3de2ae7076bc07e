// Loads a Vite config with the project's own Vite.
'use strict'
const fs = require('fs')
const path = require('path')
const { createRequire } = require('module')
const { pathToFileURL } = require('url')

/** @param {string} configFile */
function importVite(configFile) {
  const manifest = createRequire(configFile).resolve('vite/package.json')
  return import(pathToFileURL(path.join(path.dirname(manifest), 'dist/node/index.js')).href)
}

/**
 * @param {any} option a plugin, a list of them, a promise of either, or something false
 * @returns {Promise<any[]>}
 */
async function flatten(option) {
  const value = await option
  if (!Array.isArray(value)) return value ? [value] : []
  return (await Promise.all(value.map(flatten))).flat()
}

/**
 * Resolves a config with only those of its plugins whose names keep accepts.
 * It returns those plugins in the order in which Vite runs them, and the config both as written and resolved.
 * @param {{root: string, configFile: string, mode: string, command?: string, keep: (name: string, plugin: any) => any, base?: string, outDir?: string}} options
 */
async function resolveVite({ root, configFile, mode, command = 'build', keep, base, outDir }) {
  const file = path.resolve(root, configFile)
  // A config expects to run in its package's folder, which need not be its root.
  let dir = path.dirname(file)
  while (!fs.existsSync(path.join(dir, 'package.json')) && dir !== path.dirname(dir)) dir = path.dirname(dir)
  if (dir === path.dirname(dir)) dir = path.dirname(file)
  process.chdir(dir)

  const imported = await importVite(file)
  const vite = imported.resolveConfig ? imported : imported.default
  process.setSourceMapsEnabled(true)
  const loaded = await vite.loadConfigFromFile({ command, mode, isSsrBuild: false, isPreview: false, ssrBuild: false }, file, dir, 'silent')
  process.setSourceMapsEnabled(false)
  const written = loaded.config
  const kept = []
  for (const plugin of await flatten(written.plugins)) {
    if (await keep(plugin.name ?? '', plugin)) kept.push(plugin)
  }
  const inline = { ...written, plugins: kept, mode, base: base ?? written.base, configFile: false, logLevel: 'error' }
  if (outDir) inline.build = { ...written.build, outDir }
  const config = await vite.resolveConfig(inline, command, mode, command === 'build' ? 'production' : 'development')
  const own = new Set(kept)
  return {
    vite, config, written,
    plugins: /** @type {any[]} */ (config.plugins).filter(plugin => own.has(plugin)),
    /** @type {string[]} */
    files: [file, ...loaded.dependencies.map((/** @type {string} */ name) => path.resolve(dir, name))],
  }
}

module.exports = { resolveVite }
