// Runs the hooks that see a finished build.
'use strict'
const path = require('path')
const { callHook } = require('./context')

/** @typedef {import('./types').Session} Session */
/** @typedef {import('./types').Notes} Notes */
/** @typedef {import('./types').OutputFile} OutputFile */
/** @typedef {import('./types').Go} Go */

/**
 * Describes files as Rollup does. Which modules a script holds, and what it imports, is not told.
 * @param {{files: OutputFile[], entries: string[]}} build
 * @param {() => void} [onAsked] is called when a plugin looks for a script's modules
 * @returns {Record<string, any>}
 */
function bundleOf({ files, entries }, onAsked) {
  return Object.fromEntries(files.map(({ Path: fileName, Contents: contents }) => {
    const bytes = Buffer.from(contents ?? '', 'base64')
    const name = path.basename(fileName)
    if (!fileName.endsWith('.js')) {
      return [fileName, { type: 'asset', fileName, name, names: [name], originalFileNames: [], source: /\.(css|html|json|map)$/.test(name) ? bytes.toString() : bytes }]
    }
    const viteMetadata = { importedCss: new Set(), importedAssets: new Set() }
    const isEntry = entries.some(url => url.endsWith(encodeURI(fileName)))
    const chunk = { type: 'chunk', fileName, name, code: bytes.toString(), isEntry, imports: [], dynamicImports: [], exports: [], viteMetadata }
    const untold = (/** @type {object} */ nothing) => ({
      get() {
        onAsked?.()
        return nothing
      },
    })
    return [fileName, Object.defineProperties(chunk, { modules: untold({}), moduleIds: untold([]) })]
  }))
}

/** @param {Session} session */
const outputOptions = ({ config }) => ({ dir: path.resolve(config.root, config.build.outDir), format: 'es' })

/** @type {(hook: import('./types').Hook, what: string) => Error} */
const refusal = (hook, what) => Object.assign(new Error(what), { hostedPlugin: hook.plugin.name, unsupported: true })

/**
 * Runs generateBundle, and returns the files that plugins have added or changed.
 * A plugin may not change a script or remove a file, as scripts name each other and the rest by hashes of their content.
 * @param {Session} session
 * @param {unknown} _
 * @param {Notes} notes
 * @param {Go} go
 * @returns {Promise<OutputFile[]>}
 */
async function generate(session, _, notes, go) {
  const hooks = session.serving ? [] : session.hooks('generateBundle')
  let hasAsked = false
  const bundle = hooks.length ? bundleOf(await go.call('build'), () => { hasAsked = true }) : {}
  // A hook may edit a buffer in place.
  const built = Object.fromEntries(Object.entries(bundle).map(([name, { code, source }]) => [name, { code, source: source && Buffer.from(source) }]))
  const emitted = new Map(session.emitted)
  const addEmitted = () => session.emitted.forEach(({ fileName, source }) => { bundle[fileName] ??= { type: 'asset', fileName, source } })
  for (const hook of session.serving ? [] : session.hooks('renderStart')) await callHook(session, hook, notes, [outputOptions(session), {}])
  addEmitted()
  for (const hook of hooks) {
    const count = Object.keys(bundle).length
    hasAsked = false
    await callHook(session, hook, notes, [outputOptions(session), bundle, true])
    const harmed = Object.keys(built).find(name => bundle[name]?.code !== built[name].code || bundle[name]?.fileName !== name)
    if (harmed) throw refusal(hook, `changes or removes ${harmed}`)
    addEmitted()
    // A list of licences would come out empty.
    if (hasAsked && Object.keys(bundle).length > count) throw refusal(hook, "makes a file from the modules of Rollup's chunks")
  }
  session.emitted = emitted // the next build runs these hooks again
  const bytesOf = (/** @type {any} */ file) => Buffer.from(file.code ?? file.source)
  return Object.entries(bundle)
    .filter(([name, file]) => !built[name] || file.code === undefined && !bytesOf(file).equals(bytesOf(built[name])))
    .map(([name, file]) => ({ Path: file.fileName ?? name, Contents: bytesOf(file).toString('base64') }))
}

/**
 * Runs the hooks that expect the output folder to have been written.
 * @param {Session} session
 * @param {unknown} _
 * @param {Notes} notes
 * @param {Go} go
 */
async function written(session, _, notes, go) {
  const bundle = session.hooks('writeBundle').length ? bundleOf(await go.call('build')) : {}
  try {
    for (const hook of session.hooks('writeBundle')) await callHook(session, hook, notes, [outputOptions(session), bundle])
    for (const hook of session.hooks('closeBundle')) await callHook(session, hook, notes, [])
  } finally {
    // Under Vite, Node goes on until the writes and the programs that a hook has not waited for are done.
    const isBusy = () => process.getActiveResourcesInfo().some(kind => /FSReq|CloseReq|ProcessWrap/.test(kind))
    for (let idle = 0; idle < 3; idle = isBusy() ? 0 : idle + 1) await new Promise(resolve => setTimeout(resolve, 5))
  }
}

module.exports = { bundleOf, generate, written }
