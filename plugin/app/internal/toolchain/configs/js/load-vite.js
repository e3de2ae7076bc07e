// Loads a Vite config with the project's own Vite.
'use strict'
const fs = require('fs')
const path = require('path')
const { createRequire } = require('module')
const { pathToFileURL } = require('url')

/** The Vite plugins whose work esvue does. */
const known = ['vite:vue', 'vite:vue2', 'vite-plugin-vue2', 'vite:vue-jsx', 'vite:vue2-jsx', 'vite:compression', 'vite-plugin-compression']

/** Those that only report or serve the developer, or whose output no supported browser needs. */
const needless = [
  'vite:legacy*', 'visualizer', 'rollup-plugin-analyzer', 'vite-bundle-*', 'bundle-stats', 'vite-plugin-progress', 'vite-plugin-vue-devtools*', 'vite:devtools',
  'vue-macros-devtools', 'vite-plugin-inspect*', 'vite-plugin-vue-inspector*', 'vite-plugin-vue-tracer', 'vite-plugin-checker', 'vite-plugin-eslint*',
  'vite:eslint*', 'eslint', 'vite:stylelint', 'vite-plugin-stylelint', 'vite-plugin-oxlint', 'vite:basic-ssl', 'vite:plugin:mkcert', 'vite-plugin-restart',
  'vite-plugin-full-reload', 'vite-plugin-qrcode', 'vite:vendor-chunk', 'vite:split-vendor-chunk', '@codecov/*',
]

/**
 * Reports whether a plugin has one of some names, or continues one after a colon or in the place of a star.
 * @type {(plugin: any, names: string[]) => boolean}
 */
const isAmong = ({ name = '' }, names) => names.some(each => `${name}:`.startsWith(each.endsWith('*') ? each.slice(0, -1) : `${each}:`))

/** @param {any} plugin */
const isHosted = plugin => !isAmong(plugin, [...known, ...needless])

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
 * Resolves a config without the needless plugins and those to drop. The known ones stay, as others look for them there.
 * It returns the plugins in the order in which Vite runs them, and the config both as written and resolved.
 * @param {{root: string, configFile: string, mode: string, command?: string, drop?: string[], base?: string, outDir?: string}} options
 */
async function resolveVite({ root, configFile, mode, command = 'build', drop, base, outDir }) {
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
  const listed = await flatten(written.plugins)
  const kept = listed.filter(plugin => !isAmong(plugin, needless.concat(drop ?? [])))
  const inline = { ...written, plugins: kept, mode, base: base ?? written.base, configFile: false, logLevel: 'error' }
  if (outDir) inline.build = { ...written.build, outDir }
  const config = await vite.resolveConfig(inline, command, mode, command === 'build' ? 'production' : 'development')
  const own = new Set(kept)
  return {
    vite, config, written, listed,
    plugins: /** @type {any[]} */ (config.plugins).filter(plugin => own.has(plugin)),
    /** @type {string[]} */
    files: [file, ...loaded.dependencies.map((/** @type {string} */ name) => path.resolve(dir, name))],
  }
}

module.exports = { isHosted, resolveVite }
