// Translates a Vite config.
'use strict'
const fs = require('fs')
const path = require('path')
const { isHosted, resolveVite } = require('./load-vite')
const { spyOnPackages } = require('./packages')

/** @typedef {import('./types').Translation} Translation */

const i18nPackage = '@intlify/unplugin-vue-i18n'

/**
 * Each function takes a plugin's options. It returns false if esvue cannot do that work itself, and then sets nothing.
 * @type {Record<string, (t: Translation, options: any) => boolean | void>}
 */
const knownPlugins = {
  '@vitejs/plugin-vue': translateVue,
  '@vitejs/plugin-vue2': translateVue,
  'vite-plugin-vue2': (t, { vueTemplateOptions }) => translateVue(t, { template: vueTemplateOptions }),
  '@vitejs/plugin-vue-jsx'(t, options) {
    const { transformOn, mergeProps, enableObjectSlots, ...others } = options
    t.set('jsx.transformOn', transformOn || undefined)
    t.set('jsx.noMergeProps', mergeProps === false || undefined)
    t.set('jsx.noObjectSlots', enableObjectSlots === false || undefined)
    const names = Object.keys(others).filter(name => !['include', 'exclude', 'optimize'].includes(name))
    if (names.length) t.refuse(`JSX is compiled without the options ${names.join(', ')}.`)
  },
  'vite-svg-loader'(t, { defaultImport, svgoConfig }) {
    if (svgoConfig || defaultImport === 'raw') return false
    t.set('svgComponent', defaultImport === 'url' ? undefined : '*')
  },
  'vite-plugin-svg-icons'(t, { iconDirs = [], symbolId = 'icon-[dir]-[name]', svgoOptions }) {
    if (iconDirs.length !== 1 || typeof svgoOptions === 'object') return false
    t.set('svgSprite', { dir: t.relative(path.resolve(iconDirs[0])), symbolId })
  },
  [i18nPackage](t, { include = [], ...others }) {
    const globs = [include].flat()
    const plain = ['runtimeOnly', 'compositionOnly', 'fullInstall', 'strictMessage', 'jitCompilation', 'dropMessageCompiler', 'allowDynamic', 'ssr']
    if (globs.some(glob => typeof glob !== 'string') || Object.keys(others).some(name => !plain.includes(name))) return false
    t.add('i18n.include', ...globs.map(glob => t.relative(path.resolve(glob))))
  },
  'vite-plugin-compression': (t, { algorithm = 'gzip', disable }) => translateCompression(t, disable ? [] : [algorithm]),
  'vite-plugin-compression2'(t, { algorithm, algorithms }) {
    // Version 2 replaced the option algorithm, and writes both formats unless told otherwise.
    const manifest = path.join(t.request.dir, 'node_modules/vite-plugin-compression2/package.json')
    const isOld = fs.existsSync(manifest) && /^[01]\./.test(JSON.parse(fs.readFileSync(manifest, 'utf8')).version)
    translateCompression(t, algorithms ?? (isOld ? [algorithm ?? 'gzip'] : ['gzip', 'br']))
  },
}

/** The functions that those packages export by name. */
const factories = { 'vite-plugin-vue2': ['createVuePlugin'], 'vite-plugin-svg-icons': ['createSvgIconsPlugin'], 'vite-plugin-compression2': ['compression'] }

/** @type {(t: Translation, options: any) => void} */
function translateVue(t, { template = {}, script, customElement, features = {} }) {
  t.templates(template.compilerOptions, template.transformAssetUrls)
  t.set('preprocess.pug.basedir', template.preprocessOptions?.basedir && t.relative(template.preprocessOptions.basedir))
  t.add('globalTypeFiles', ...(script?.globalTypeFiles ?? []).map((/** @type {string} */ file) => t.relative(path.resolve(file))))
  const elements = features.customElement ?? customElement
  if (elements === true) t.set('shadowMode', true)
  else if (elements) t.refuse('Only files that end in .ce.vue are compiled as custom elements.')
}

/** @type {(t: Translation, algorithms: any[]) => void} */
function translateCompression(t, algorithms) {
  for (const name of algorithms.map(algorithm => String([algorithm].flat()[0]))) {
    if (/^(gz|br)/.test(name)) t.add('compress', name.startsWith('gz') ? 'gzip' : 'br')
    else t.omitted.add('Files are compressed with gzip and Brotli only.')
  }
}

/** The hooks through which a plugin can change a build, once the config has been resolved. */
const buildHooks = [
  'buildStart', 'resolveId', 'load', 'transform', 'transformIndexHtml', 'buildEnd',
  'banner', 'footer', 'intro', 'outro', 'renderStart', 'renderChunk', 'generateBundle', 'writeBundle', 'closeBundle',
]

/**
 * Turns the plugins that esvue knows into settings, and names the config if any other has to run.
 * @param {Translation} t
 * @param {any[]} plugins
 * @param {WeakMap<object, {name: string, args: any[]}>} calls
 * @returns {Set<string>} the packages whose work esvue does
 */
function translatePlugins(t, plugins, calls) {
  const taken = new Set()
  const drop = []
  let needsHost = false
  // The real vite-svg-loader also optimizes the files, so it runs if Node has to start anyway.
  const isSVGLoader = (/** @type {any} */ plugin) => calls.get(plugin)?.name === 'vite-svg-loader'
  for (const plugin of [...plugins.filter(plugin => !isSVGLoader(plugin)), ...plugins.filter(isSVGLoader)]) {
    if (needsHost && isSVGLoader(plugin)) continue
    const call = calls.get(plugin)
    // A preset may make plugin-vue itself.
    if (!call && plugin.name === 'vite:vue' && plugin.api?.options) translateVue(t, plugin.api.options)
    const isRepeated = call && plugins.some(other => other.name === plugin.name && calls.get(other)?.args !== call.args)
    if (call && !(isRepeated && isHosted(plugin)) && knownPlugins[call.name](t, call.args[0] ?? {}) !== false) {
      taken.add(call.name)
      if (isHosted(plugin)) drop.push(plugin.name.split(':')[0] === 'vite' ? plugin.name : plugin.name.split(':')[0])
    } else if (isHosted(plugin) && buildHooks.some(hook => plugin[hook]) && plugin.apply !== 'serve') {
      needsHost = true
    } else if (isHosted(plugin) && plugin.configureServer && !plugin.name?.includes(':')) { // one with a colon is part of another
      t.remarks.add(`The development server does not run the plugin ${plugin.name}.`)
    }
  }
  if (needsHost) t.set('plugins.config', t.relative(t.request.file))
  // They are listed even with no host, for the day when a plugin is added that needs one.
  t.add('plugins.drop', ...drop)
  return taken
}

/** The first versions of Chrome, Firefox and Safari that have each edition of JavaScript. */
const editions = { es2020: [87, 78, 14], es2021: [87, 79, 14.1], es2022: [94, 93, 16.4], es2023: [110, 115, 16.4], es2024: [119, 128, 17.4], esnext: [130, 130, 18] }

/** @type {(t: Translation, target: any) => void} */
function translateTarget(t, target) {
  for (const name of [target || []].flat().map(name => name.toLowerCase())) {
    const [, browser, version] = name.match(/^(chrome|edge|firefox|safari|ios|opera)([\d.]+)$/) ?? []
    const edition = name === 'modules' ? editions.es2020 : /** @type {any} */ (editions)[name]
    if (browser) t.add('browserslist', `${browser} >= ${version}`)
    else if (edition) t.add('browserslist', ...['chrome', 'firefox', 'safari'].map((each, i) => `${each} >= ${edition[i]}`))
    else if (/^es(6|201\d)$/.test(name)) t.add('browserslist', 'chrome >= 64', 'firefox >= 67', 'safari >= 11.1')
  }
}

/**
 * @param {Translation} t
 * @param {any} build resolved
 */
function translateBuild(t, build) {
  t.set('outDir', t.relative(t.request.flags.outDir || build.outDir))
  t.set('assetsDir', build.assetsDir)
  t.set('sourceMaps', build.sourcemap ? true : undefined)
  if (typeof build.sourcemap === 'string') t.omitted.add(`Source maps are not ${build.sourcemap}. For that, run: bundle --sourcemap=${build.sourcemap.replace('hidden', 'external')}`)
  if (build.sourcemap === 'hidden') delete t.settings.sourceMaps
  const folder = t.request.flags.major && Number(t.request.flags.major) < 5 ? '' : '.vite/'
  t.set('viteManifest', build.manifest === true ? `${folder}manifest.json` : build.manifest || undefined)
  t.set('ssrManifest', build.ssrManifest === true ? `${folder}ssr-manifest.json` : build.ssrManifest || undefined)
  if (build.lib || build.ssr) t.omitted.add('A library or a server is built by naming its entry, as in: bundle src/index.js --format=esm')
  if (build.terserOptions?.compress?.drop_console && build.minify === 'terser') t.add('drop', 'console')

  const { input, external, output = {} } = build.rolldownOptions ?? build.rollupOptions ?? {}
  const named = (/** @type {string} */ file) => [path.basename(file, path.extname(file)), file]
  const inputs = typeof input === 'string' || Array.isArray(input) ? [input].flat().map(named) : Object.entries(input ?? {})
  const find = (/** @type {string} */ file) => [path.resolve(file), path.resolve(t.root, file), path.join(t.root, file)].find(fs.existsSync) ?? file
  const entries = inputs.map(([name, file]) => [name, t.relative(find(file))])
  if (entries.some(([, file]) => file !== 'index.html')) t.set('entries', Object.fromEntries(entries))
  if ([external ?? []].flat().length) t.omitted.add('Rollup\'s externals stay imports. If the page has them as global variables, list them under "externals".')
  const [first = {}] = [output].flat()
  for (const kind of ['entry', 'chunk', 'asset']) {
    const pattern = first[`${kind}FileNames`]
    if (typeof pattern === 'function') t.omitted.add(`A function works out ${kind}FileNames, so those files have esvue's names.`)
    if (typeof pattern === 'string') t.set(`${kind}Names`, pattern.replace(/(\.m?js|\.\[ext\]|\[extname\])$/, '').replace(/\[hash:\d+\]/, '[hash]'))
  }
}

/** @type {(t: Translation, config: any, written: any, taken: Set<string>) => void} */
function translateModules(t, config, written, taken) {
  // With no compiler for messages in the build, vue-i18n must keep the one that it runs in the browser.
  const isI18nRuntime = (/** @type {string} */ text) => taken.has(i18nPackage) && /vue-i18n.*runtime|^__INTLIFY_(DROP_MESSAGE_COMPILER|JIT_COMPILATION)__$/.test(text)
  for (const { find, replacement } of config.resolve.alias) {
    if (!String(find).includes('@vite') && !isI18nRuntime(replacement)) t.alias(find, replacement)
  }
  // An alias of a package is looked up from the project's folder, which is what dedupe asks for.
  for (const name of written.resolve?.dedupe ?? []) {
    if (name !== 'vue') t.alias(name, name)
  }
  const { extensions, mainFields, conditions = [], preserveSymlinks } = written.resolve ?? {}
  t.set('extensions', extensions)
  t.set('mainFields', mainFields && [...new Set([...mainFields, 'main'])])
  t.add('conditions', ...conditions.filter((/** @type {string} */ name) => !/^(module|browser|import|default|development|production)\b/.test(name)))
  if (preserveSymlinks) t.omitted.add('Links are followed. To keep them, run: bundle --preserve-symlinks')
  for (const [name, value] of Object.entries(config.define ?? {})) {
    if (!isI18nRuntime(name)) t.define(name, value)
  }
  t.add('drop', ...written.esbuild?.drop ?? [])
  for (const name of written.esbuild?.pure ?? []) t.remarks.add(`Calls of ${name} stay. To remove them, run: bundle --pure:${name}`)
}

/** @type {import('./types').Translate} */
async function translate(request, t) {
  const calls = spyOnPackages({ ...Object.fromEntries(Object.keys(knownPlugins).map(name => [name, []])), ...factories })
  const { config, written, listed, plugins, files } = await resolveVite({
    root: request.dir, configFile: request.file, mode: request.mode, command: request.serving ? 'serve' : 'build',
  })
  if (listed.some(plugin => plugin.name?.startsWith('vite:legacy'))) t.remarks.add('@vitejs/plugin-legacy is dropped: there is no second build for browsers that lack ES2017.')
  t.files.push(...files)
  const root = path.resolve(config.root)
  if (root !== request.dir) t.set('root', t.relative(root))
  t.root = root

  t.publicPath(request.flags.base || (written.base ?? config.base))
  const url = config.experimental?.renderBuiltUrl?.('FILE', { type: 'asset', hostId: 'index.html', hostType: 'html', ssr: false })
  if (typeof url === 'string' && url.endsWith('/FILE')) t.publicPath(url.slice(0, -'/FILE'.length) || '/')
  t.set('publicDir', config.publicDir && config.build.copyPublicDir !== false ? t.relative(config.publicDir) : '')
  t.set('envDir', config.envDir && t.relative(config.envDir) !== '.' ? t.relative(config.envDir) : undefined)
  t.set('envPrefix', config.envPrefix && String(config.envPrefix) !== 'VITE_' ? [config.envPrefix].flat() : undefined)
  translateTarget(t, written.build?.target)
  translateBuild(t, config.build)
  translateModules(t, config, written, translatePlugins(t, plugins, calls))

  const { preprocessorOptions = {}, postcss, modules } = config.css ?? {}
  for (const [language, options] of Object.entries(preprocessorOptions)) t.preprocessor(language.replace(/^styl$/, 'stylus'), options)
  if (typeof postcss === 'object') t.set('plugins.config', t.relative(request.file))
  t.cssModules(modules)
  for (const pattern of [written.assetsInclude ?? []].flat()) t.loader(pattern, 'file')
  if (request.serving) t.devServer({ ...written.server, proxy: config.server.proxy })
}

module.exports = { translate }
