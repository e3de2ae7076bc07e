// Calls a hook with the "this" that Rollup gives it.
'use strict'
const crypto = require('crypto')
const fs = require('fs')
const path = require('path')

/** @typedef {import('./types').Session} Session */
/** @typedef {import('./types').Hook} Hook */
/** @typedef {import('./types').Notes} Notes */

/**
 * Calls a hook. What it throws is given the name of its plugin.
 * @param {Session} session
 * @param {Hook} hook
 * @param {Notes} notes
 * @param {unknown[]} parameters
 * @param {any[]} [skipped] the plugins that this.resolve must not ask again
 */
async function callHook(session, hook, notes, parameters, skipped = []) {
  try {
    return await hook.handler.apply(contextFor(session, hook.plugin, notes, skipped), parameters)
  } catch (/** @type {any} */ thrown) {
    if (thrown?.hostedPlugin) throw thrown
    // Babel, PostCSS and Tailwind each have their own name for the place.
    const at = thrown?.loc?.start ?? thrown?.loc ?? thrown ?? {}
    throw Object.assign(new Error(thrown?.reason ?? thrown?.message ?? thrown), {
      hostedPlugin: hook.plugin.name ?? 'with no name',
      stack: thrown?.stack, file: thrown?.loc?.file ?? thrown?.file, line: at.line, column: at.column, offset: thrown?.pos,
    })
  }
}

/**
 * Asks each plugin's resolveId in turn.
 * @param {Session} session
 * @param {{request: string, importer?: string, options?: any}} question
 * @param {Notes} notes
 * @param {any[]} skipped
 */
async function resolveByPlugins(session, { request, importer, options }, notes, skipped = []) {
  for (const hook of session.hooks('resolveId')) {
    if (skipped.includes(hook.plugin) || !hook.wants(request)) continue
    const found = await callHook(session, hook, notes, [request, importer, { attributes: {}, isEntry: false, ssr: false, ...options }], skipped)
    if (found === false) return { id: request, external: true, group: hook.group }
    if (found) return { ...typeof found === 'string' ? { id: found } : found, group: hook.group }
  }
  return null
}

/**
 * Asks the load hook of each plugin in some groups in turn, and returns the code or null.
 * @param {Session} session
 * @param {string} id
 * @param {string[] | null} groups null for all
 * @param {Notes} notes
 * @returns {Promise<string | null>}
 */
async function loadByPlugins(session, id, groups, notes) {
  for (const hook of session.hooks('load')) {
    if (groups && !groups.includes(hook.group) || !hook.wants(id)) continue
    const loaded = await callHook(session, hook, notes, [id, { ssr: false }])
    if (loaded != null) return String(loaded.code ?? loaded)
  }
  return null
}

/**
 * @param {Session} session
 * @param {any} plugin
 * @param {Notes} notes
 * @param {any[]} skipped
 */
function contextFor(session, plugin, notes, skipped) {
  const { vite, environment, emitted } = session
  return {
    environment,
    meta: { rollupVersion: vite.rollupVersion ?? '4.0.0', viteVersion: vite.version, watchMode: false },
    fs: fs.promises,
    parse: (/** @type {string} */ code, /** @type {object} */ options) => vite.parseAst(code, options),
    addWatchFile: (/** @type {string} */ file) => { notes.watched.push(path.resolve(file)) },
    getWatchFiles: () => notes.watched,
    getModuleInfo: () => null,
    debug() {},
    info() {},
    warn(/** @type {any} */ warning) { notes.warnings.push(`the Vite plugin ${plugin.name} warns: ${warning.message ?? warning}`) },
    /** @type {(error: any, position?: any) => never} */
    error(error, position) {
      const place = typeof position === 'number' ? { pos: position } : position && { loc: position }
      throw Object.assign(typeof error === 'string' ? new Error(error) : error, place)
    },
    /** @type {(request: string, importer?: string, options?: any) => Promise<object | null>} */
    async resolve(request, importer, { skipSelf = true, ...options } = {}) {
      const found = await resolveByPlugins(session, { request, importer, options }, notes, skipSelf ? [...skipped, plugin] : skipped)
      const id = found?.group === 'pre' ? undefined : await session.resolve(request, importer)
      return id ? { id, external: false } : found
    },
    /** @type {(options: {id: string}) => Promise<object>} */
    async load({ id }) {
      return { id, code: await loadByPlugins(session, id, null, notes) ?? await fs.promises.readFile(id.split('?')[0], 'utf8'), meta: {} }
    },
    emitFile: (/** @type {any} */ file) => emitFile(session, file),
    getFileName: (/** @type {string} */ reference) => emitted.get(reference)?.fileName,
  }
}

/**
 * Adds an asset to the output, and returns its reference.
 * @param {Session} session
 * @param {{type: string, name?: string, fileName?: string, source?: string | Uint8Array, code?: string}} file
 */
function emitFile({ config, emitted }, { type, name = 'asset', fileName, code, source = code }) {
  if (type === 'chunk' || source === undefined) throw new Error('it adds a chunk, or a file with no content yet, and esvue cannot do that')
  const digest = (/** @type {string | Uint8Array} */ data) => crypto.createHash('sha256').update(data).digest('hex').slice(0, 8)
  const parts = path.parse(name)
  const stem = parts.name.replace(/^[._]+|[^\w.-]/g, '')
  const file = { source, fileName: fileName ?? path.posix.join(config.build.assetsDir, `${stem}-${digest(source)}${parts.ext}`) }
  emitted.set(digest(file.fileName), file)
  return digest(file.fileName)
}

/**
 * Writes in the URL of each emitted file that code refers to.
 * @param {Session} session
 * @param {string} code
 */
function linkEmitted({ config, emitted }, code) {
  if (!emitted.size) return code
  const url = (/** @type {string} */ reference) => emitted.has(reference) && config.base + encodeURI(emitted.get(reference)?.fileName ?? '')
  return code
    .replace(/import\.meta\.(?:ROLLUP|ROLLDOWN)_FILE_URL_(\w{8})\b/g, (all, reference) => url(reference) ? `new URL(${JSON.stringify(url(reference))}, document.baseURI).href` : all)
    .replace(/__VITE_ASSET__(\w{8})__(?:\$_(.*?)__)?/g, (all, reference, ending = '') => url(reference) ? url(reference) + ending : all)
}

module.exports = { callHook, resolveByPlugins, loadByPlugins, linkEmitted }
