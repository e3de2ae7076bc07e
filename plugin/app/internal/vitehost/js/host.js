// The functions that package vitehost calls. Each but start answers with { value, watched, warnings }, or with nothing if those are empty.
'use strict'
const { isHosted, resolveVite } = require('../../toolchain/configs/js/load-vite')
const { callHook, linkEmitted, loadByPlugins, resolveByPlugins } = require('./context')
const { languageOf, sortHooks } = require('./hooks')
const { transformPage } = require('./html')
const { generate, written } = require('./output')
const { fillLayers, withoutRendering } = require('./unocss')

/** @typedef {import('./types').Session} Session */
/** @typedef {import('./types').Notes} Notes */
/** @typedef {import('./types').Go} Go */

/** The hooks that edit Rollup's chunks, which esvue does not have. */
const chunkHooks = ['renderChunk', 'banner', 'footer', 'intro', 'outro', 'renderDynamicImport', 'resolveFileUrl', 'resolveImportMeta']

/** @type {Session} */
let current

/**
 * Runs the config, and describes its plugins. It may be called again, for plugins that have seen no file yet.
 * @param {{root: string, configFile: string, mode: string, base: string, outDir: string, drop?: string[], serving: boolean}} options
 * @param {Go} go
 */
async function start(options, go) {
  const { vite, config, plugins: kept, files } = await resolveVite(options)
  const environment = vite.BuildEnvironment && new vite.BuildEnvironment('client', config)
  const all = []
  for (const plugin of kept) {
    const applied = environment && plugin.applyToEnvironment ? await plugin.applyToEnvironment(environment) : true
    all.push(...applied === true ? [withoutRendering(plugin)] : (await Promise.all([applied].flat(Infinity))).filter(Boolean))
  }
  const plugins = all.filter(isHosted)
  const resolver = config.createResolver()
  current = {
    vite, config, environment, plugins, serving: options.serving, hooks: sortHooks(vite, plugins, all),
    resolve: (id, importer) => resolver(id, importer), emitted: current?.emitted ?? new Map(), layers: current?.layers ?? new Set(),
  }
  const postcss = config.css?.postcss
  go.shared.postcss = typeof postcss === 'object' ? postcss : undefined
  const names = ['buildStart', 'resolveId', 'load', 'transform', 'transformIndexHtml', 'buildEnd', 'generateBundle', 'writeBundle', 'closeBundle', 'watchChange']
  return {
    files,
    hasPostCSS: Boolean(go.shared.postcss),
    hooks: Object.fromEntries(names.map(name => [name, current.hooks(name).map(hook => hook.group)])),
    unsupported: plugins.flatMap(plugin => chunkHooks.filter(hook => plugin[hook]).slice(0, 1).map(hook => ({ plugin: plugin.name, hook }))),
  }
}

/**
 * Calls every hook of a name, for its effects.
 * @param {Session} session
 * @param {{name: string, parameters: unknown[]}} call
 * @param {Notes} notes
 */
async function notify(session, { name, parameters }, notes) {
  const { rolldownOptions, rollupOptions } = session.config.build
  const given = name === 'buildStart' ? [{ ...rolldownOptions ?? rollupOptions, plugins: session.config.plugins }] : parameters
  await Promise.all(session.hooks(name).map(hook => callHook(session, hook, notes, given ?? [])))
}

/**
 * Loads a module if loadGroups is given, and passes it through the transform hooks of some groups.
 * It comes with no code if no such hook can want it.
 * @param {Session} session
 * @param {{id: string, loadGroups?: string[], groups: string[], code?: string, steps?: object[], maps: boolean}} module
 * @param {Notes} notes
 */
async function transform(session, { id, loadGroups, groups, code, steps: earlier = [], maps }, notes) {
  /** @type {{code: string, mappings?: string}[]} */
  const steps = []
  const loaded = loadGroups ? await loadByPlugins(session, id, loadGroups, notes) : null
  if (loaded !== null) {
    code = loaded
    steps.push({ code })
  }
  for (const hook of session.hooks('transform')) {
    if (code === undefined || !groups.includes(hook.group) || !hook.wants(id, code)) continue
    const result = await callHook(session, hook, notes, [code, id, { ssr: false, moduleType: languageOf(id) }]).catch(error => {
      throw Object.assign(error, { code })
    })
    const output = typeof result === 'string' ? result : result?.code?.toString()
    if (output === undefined || output === code) continue
    code = output
    const map = maps && typeof result.map === 'string' ? JSON.parse(result.map) : result.map
    const step = { code: output, mappings: maps && map?.sources?.length <= 1 && typeof map.mappings === 'string' ? map.mappings : undefined }
    steps.splice(maps ? steps.length : 0, maps ? 0 : 1, step)
  }
  const last = steps.at(-1)
  if (!last) return undefined
  last.code = linkEmitted(session, last.code)
  return { steps: [...earlier, ...steps], isLoaded: loaded !== null, isComponent: isComponent(session, id, last.code) }
}

/**
 * Reports whether plugin-vue would compile a module, as it does the output of a plugin for Markdown.
 * @param {Session} session
 * @param {string} id
 * @param {string} code
 */
function isComponent({ vite, config }, id, code) {
  const api = config.plugins.find((/** @type {any} */ plugin) => /^vite:vue2?$/.test(plugin.name))?.api
  const include = api?.include ?? api?.options?.include
  if (id.includes('?')) return false
  // Older versions do not tell their options.
  return include ? vite.createFilter(include, api.exclude ?? api.options?.exclude)(id) : /^\s*<(template|script)\b/.test(code)
}

/** @param {(session: Session, params: any, notes: Notes, go: Go) => Promise<unknown>} work */
function noting(work) {
  return async (/** @type {unknown} */ params, /** @type {Go} */ go) => {
    /** @type {Notes} */
    const notes = { watched: [], warnings: [] }
    try {
      const value = await work(current, params, notes, go)
      return value != null || notes.watched.length || notes.warnings.length ? { value, ...notes } : undefined
    } catch (/** @type {any} */ error) {
      throw Object.assign(error, notes)
    }
  }
}

module.exports = {
  start,
  notify: noting(notify),
  resolve: noting((session, params, notes) => resolveByPlugins(session, params, notes)),
  transform: noting(transform),
  transformPage: noting(transformPage),
  fillLayers: noting(fillLayers),
  generate: noting(generate),
  written: noting(written),
}
