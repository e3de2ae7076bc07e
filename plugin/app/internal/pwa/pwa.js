// Runs the project's own @vue/cli-plugin-pwa, on stand-ins for the few parts of webpack that it uses.
'use strict'
const fs = require('fs')
const { createRequire } = require('module')
const os = require('os')
const path = require('path')
const { pathToFileURL } = require('url')

/**
 * @typedef {{ name: string, digest: string, size: number }} Listed
 * @typedef {{ root: string, publicPath: string, pages: string[], files: Listed[] }} Input
 * @typedef {Record<string, { source(): string | Buffer, size(): number }>} Assets
 */

/** @param {string} root */
async function readOptions(root) {
  const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8').replace(/^\uFEFF/, ''))
  const file = ['js', 'cjs', 'mjs'].map(extension => path.join(root, `vue.config.${extension}`)).find(name => fs.existsSync(name))
  const config = file ? (await import(pathToFileURL(file).href)).default : manifest.vue
  return { manifest, options: (typeof config === 'function' ? await config() : config) ?? {} }
}

/**
 * Returns the webpack plugins that the Vue CLI plugin would add, by name.
 * @param {string} root
 * @param {NodeJS.Require} load starts from the plugin's folder
 */
async function createPlugins(root, load) {
  const { manifest, options } = await readOptions(root)
  /** @type {Record<string, any>} */
  const plugins = {}
  const chain = {
    plugin: (/** @type {string} */ name) => ({
      use(/** @type {any} */ Plugin, /** @type {unknown[]} */ args) {
        plugins[name] = new Plugin(...args)
        return { after() {} }
      },
    }),
  }
  load('./index.js')({
    service: { pkg: manifest },
    resolve: (/** @type {string} */ name) => path.resolve(root, name),
    chainWebpack: (/** @type {Function} */ change) => change(chain),
    configureDevServer() {},
  }, options)
  return plugins
}

/** A hook that runs what was tapped in order, and hands each function the last one's result. */
function createHook() {
  /** @type {((value: any) => any)[]} */
  const taps = []
  /** @type {(name: unknown, run: (value: any) => any) => void} */
  const tap = (_, run) => void taps.push(run)
  return {
    tap,
    tapPromise: tap,
    /** @type {(name: unknown, run: (value: any, done: Function) => void) => void} */
    tapAsync: (_, run) => tap(_, value => new Promise((resolve, reject) => {
      run(value, (/** @type {unknown} */ error, /** @type {unknown} */ result) => error ? reject(error) : resolve(result))
    })),
    async promise(/** @type {any} */ value) {
      for (const run of taps) value = await run(value) ?? value
      return value
    },
  }
}

/**
 * @param {Input} input
 * @param {string} outDir
 */
function createCompiler({ publicPath, files }, outDir) {
  const createHooks = (/** @type {string[]} */ names) => Object.fromEntries(names.map(name => [name, createHook()]))
  const options = { output: { publicPath, path: outDir } }
  // Workbox only hashes a file's content, so its digest serves as well.
  /** @type {Assets} */
  const assets = Object.fromEntries(files.map(({ name, digest, size }) => [name, { source: () => digest, size: () => size }]))
  const compilation = {
    options, assets, chunks: [], fileDependencies: new Set(),
    warnings: /** @type {any[]} */ ([]),
    hooks: createHooks(['processAssets', 'htmlWebpackPluginBeforeHtmlProcessing', 'htmlWebpackPluginAlterAssetTags']),
    getAssets: () => Object.entries(assets).map(([name, source]) => ({ name, source, info: {} })),
  }
  return { compilation, compiler: { options, inputFileSystem: fs, hooks: createHooks(['compilation', 'emit']) } }
}

/**
 * Returns the tags that the plugin adds to the head of a page.
 * @param {any} hook html-webpack-plugin's
 */
async function collectTags(hook) {
  /** @type {{ tagName: string, attributes: Record<string, unknown> }[]} */
  const tags = []
  await hook.promise({ head: tags, headTags: tags })
  return tags.map(({ tagName, attributes }) => ({
    name: tagName,
    attributes: Object.entries(attributes).filter(([, value]) => value != null).map(([name, value]) => [name, String(value)]),
  }))
}

/**
 * Workbox 5 and later would have webpack or Rollup bundle the service worker. This leaves that to Go.
 * @param {any} plugin
 * @param {any} compilation
 * @param {NodeJS.Require} load starts from workbox-webpack-plugin
 */
async function describeWorker(plugin, compilation, load) {
  const { swSrc } = plugin.config
  const validate = load('workbox-build/build/lib/validate-options')
  const config = swSrc ? validate.validateWebpackInjectManifestOptions(plugin.config) : validate.validateWebpackGenerateSWOptions(plugin.config)
  for (const key of ['chunks', 'importScriptsViaChunks', 'webpackCompilationPlugins']) {
    if (config[key]?.length) throw new Error(`pwa.workboxOptions.${key} names parts of webpack, which does not run. Remove it, or use "include" or "importScripts".`)
  }
  const name = config.swDest ?? `${path.parse(swSrc).name}.js`
  config.exclude.push((/** @type {any} */ { asset }) => asset.name === name)
  config.excludeChunks = []
  const { getManifestEntriesFromCompilation } = load('./lib/get-manifest-entries-from-compilation')
  const { sortedEntries } = await getManifestEntriesFromCompilation(compilation, config)
  if (swSrc) return { name, source: path.resolve(swSrc), define: { [config.injectionPoint]: JSON.stringify(sortedEntries) } }
  const { populateSWTemplate } = load('workbox-build/build/lib/populate-sw-template')
  return { name, code: populateSWTemplate({ ...config, manifestEntries: sortedEntries }) }
}

/**
 * @param {string} dir
 * @returns {[string, Buffer][]}
 */
function readTree(dir, prefix = '') {
  return fs.readdirSync(path.join(dir, prefix), { withFileTypes: true }).flatMap(entry =>
    entry.isDirectory() ? readTree(dir, `${prefix}${entry.name}/`) : [[prefix + entry.name, fs.readFileSync(path.join(dir, prefix, entry.name))]])
}

/**
 * @param {Input} input
 * @param {string} outDir a scratch folder, where Workbox may copy its libraries
 */
async function run(input, outDir) {
  const load = createRequire(createRequire(path.join(input.root, 'package.json')).resolve('@vue/cli-plugin-pwa'))
  const { pwa, workbox } = await createPlugins(input.root, load)
  const { compiler, compilation } = createCompiler(input, outDir)
  const before = { ...compilation.assets }

  pwa.apply(compiler)
  await compiler.hooks.compilation.promise(compilation)
  // Vue CLI 5 is on webpack 5, html-webpack-plugin 5 and Workbox 6. Vue CLI 3 and 4 are on the ones before.
  const isOld = parseInt(load('./package.json').version) < 5
  const tags = await collectTags(isOld ? compilation.hooks.htmlWebpackPluginAlterAssetTags : load('html-webpack-plugin').getHooks(compilation).alterAssetTagGroups)
  for (const name of input.pages) {
    const digest = before[name].source() + JSON.stringify(tags) // a change to the tags is a change to the page
    before[name].source = () => digest
  }
  await compilation.hooks.processAssets.promise(compilation.assets)
  if (isOld) workbox?.apply(compiler)
  await compiler.hooks.emit.promise(compilation)
  const worker = workbox && !isOld ? await describeWorker(workbox, compilation, createRequire(load.resolve('workbox-webpack-plugin'))) : undefined

  /** @type {[string, Buffer][]} */
  const added = Object.entries(compilation.assets).filter(([name, asset]) => asset !== before[name]).map(([name, asset]) => [name, Buffer.from(asset.source())])
  return {
    tags,
    worker,
    generated: workbox && !workbox.config.swSrc ? worker?.name ?? workbox.config.swDest : '',
    files: Object.fromEntries([...added, ...readTree(outDir)].map(([name, content]) => [name, content.toString('base64')])),
    warnings: compilation.warnings.map(warning => String(warning.message ?? warning)),
    inputs: [...compilation.fileDependencies],
  }
}

/** @param {Input} input */
exports.run = async input => {
  const outDir = fs.mkdtempSync(path.join(os.tmpdir(), 'esvue-pwa-'))
  try {
    return await run(input, outDir)
  } finally {
    fs.rmSync(outDir, { recursive: true, force: true })
  }
}
