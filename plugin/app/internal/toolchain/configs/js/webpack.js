// Translates a webpack config, which for Vue CLI is the one that it builds from vue.config.js and its plugins.
'use strict'
const fs = require('fs')
const path = require('path')
const { createRequire } = require('module')
const { pathToFileURL } = require('url')
const { takeOutLibraries } = require('./vuetify')
const { spyOnPlugins, translatePlugins } = require('./webpack-plugins')

/** @typedef {import('./types').Translation} Translation */
/** @typedef {import('./types').Request} Request */

/** @param {string} file */
async function load(file) {
  try {
    const exported = createRequire(file)(file)
    return exported?.default ?? exported
  } catch (/** @type {any} */ error) {
    if (!/^ERR_REQUIRE_(ESM|ASYNC_MODULE)$/.test(error.code)) throw error
    return (await import(pathToFileURL(file).href)).default
  }
}

/** @param {Request} request */
async function loadVueCLI(request) {
  const Service = createRequire(path.join(request.dir, 'package.json'))('@vue/cli-service')
  const service = new Service(request.dir)
  await service.init(request.mode)
  if (request.flags.outDir) service.projectOptions.outputDir = request.flags.outDir
  const config = service.resolveWebpackConfig()
  if (request.flags.entry) config.entry = { app: request.flags.entry }
  return { config, cli: service.projectOptions }
}

/** @param {Request} request */
async function loadWebpack(request) {
  const mode = process.env.NODE_ENV === 'production' ? 'production' : 'development'
  // Vue's webpack template has a file for each of the two.
  const forServing = request.file.replace(/\bprod(?=[^\\/]*$)/, 'dev')
  const exported = await load(request.serving && fs.existsSync(forServing) ? forServing : request.file)
  const configs = [await (typeof exported === 'function' ? exported({}, { mode }) : exported)].flat()
  return { config: configs.find(config => !/node/.test(config.target)) ?? configs[0], cli: undefined }
}

/**
 * Yields each loader that the rules use, with the rule that it stands in and those around that.
 * @param {any[]} rules
 * @param {any} [outer]
 * @returns {Generator<{name: string, options: any, rule: any}>}
 */
function* loadersIn(rules, outer = {}) {
  for (const own of (rules ?? []).filter(Boolean)) {
    const rule = { test: own.test ?? outer.test, include: own.include ?? outer.include, exclude: own.exclude ?? outer.exclude, resourceQuery: own.resourceQuery ?? outer.resourceQuery }
    if (own.type?.startsWith('asset')) yield { name: own.type === 'asset/source' ? 'raw-loader' : 'file-loader', options: {}, rule }
    for (const use of [own.use ?? own.loaders ?? (own.loader ? { loader: own.loader, options: own.options } : [])].flat(2)) {
      const request = typeof use === 'string' ? use : use?.loader ?? ''
      for (const each of request.split('!').filter(Boolean)) {
        const name = each.split('?')[0].replaceAll('\\', '/').split('/node_modules/').pop()
        yield { name: path.isAbsolute(name) ? path.basename(name) : name.match(/^(@[^/]+\/)?[^/]+/)[0], options: typeof use.options === 'object' ? { ...use.options } : {}, rule }
      }
    }
    yield* loadersIn(own.oneOf ?? own.rules, rule)
  }
}

/** Loaders whose work esvue does unasked, or that leave the page as it is. */
const needlessLoaders = new RegExp(`^(${[
  'babel', 'ts', 'swc', 'esbuild', 'style', 'vue-style', 'postcss', 'resolve-url', 'file', 'url', 'pug-plain', 'json',
  'cache', 'thread', 'happypack', 'eslint', 'tslint', 'source-map', 'svgo', 'image-webpack', 'img', '@(kazupon|intlify)/vue-i18n', 'vue-svg-icon',
].join('|')})(-loader)?$|^(mini-css-extract|extract-text-webpack)-plugin$|^@vue/cli-`)

/** @type {(t: Translation, loaders: any[], isCLI: boolean) => void} */
function translateLoaders(t, loaders, isCLI) {
  const seen = new Set()
  for (const { name, options, rule } of loaders) {
    const languages = ['scss', 'sass', 'less', 'styl'].filter(extension => rule.test instanceof RegExp && rule.test.test(`a.${extension}`)).map(name => name.replace('styl', 'stylus'))
    // Vue CLI repeats each loader for components, modules and plain files.
    const fresh = languages.filter(language => !seen.has(name + language))
    for (const language of fresh) seen.add(name + language)

    if (/^(sass|less|stylus)-loader$/.test(name)) {
      for (const language of fresh) t.preprocessor(language, options)
    } else if (/^(style|sass)-resources-loader$/.test(name)) {
      const files = [options.patterns ?? options.resources].flat().filter(Boolean).flatMap(pattern => expand(path.resolve(t.root, pattern)))
      for (const language of fresh) t.prepend(language, files.map(file => `@import "${file}"${language === 'sass' ? '' : ';'}`).join('\n'))
    } else if (/^(@vue\/)?vue-loader/.test(name)) {
      t.templates({ preserveWhitespace: options.preserveWhitespace, ...options.compilerOptions }, options.transformAssetUrls ?? options.transformToRequire)
    } else if (/^(file|url|raw)(-loader)?$/.test(name) && rule.test && !rule.include && !rule.resourceQuery) {
      if (!rule.test.test?.('a.pug')) t.loader(rule.test, name.startsWith('raw') ? 'text' : 'file')
    } else if (name === 'css-loader') {
      t.cssModules({ localsConvention: options.localsConvention ?? (options.camelCase ? 'camelCase' : undefined), ...options.modules })
    } else if (name === 'svg-sprite-loader') {
      const [dir = 'src', ...others] = [rule.include ?? []].flat()
      if (typeof dir !== 'string' || others.length) t.refuse('svg-sprite-loader does not take its files from one folder.')
      else t.set('svgSprite', { dir: t.relative(dir), symbolId: typeof options.symbolId === 'string' ? options.symbolId : '[name]' })
    } else if (name === 'vue-svg-loader') {
      t.set('svgComponent', rule.resourceQuery ? `?${String(rule.resourceQuery.source ?? rule.resourceQuery).match(/\w+/)?.[0]}` : '*')
    } else if (name === 'postcss-loader') {
      const given = options.plugins ?? options.postcssOptions?.plugins ?? []
      const plugins = typeof given === 'function' ? given({}) : given
      // The one without a name that Vue CLI adds is cssnano.
      const names = Array.isArray(plugins) ? plugins.filter(Boolean).map(plugin => plugin.postcssPlugin ?? (isCLI && plugin.plugins ? 'cssnano' : String([plugin].flat()[0]))) : Object.keys(plugins)
      if (names.some(each => !/autoprefixer|cssnano/.test(each))) {
        t.refuse('The plugins in the options of postcss-loader are not run. Move them to postcss.config.js.')
      }
    } else if (!needlessLoaders.test(name) && !(rule.test instanceof RegExp && rule.test.test('a.pug'))) {
      // To import a file of any other kind is an error in its place.
      const applies = (/** @type {string} */ file) => meets(file, rule.test ?? '') && meets(file, rule.include ?? '') && !meets(file, rule.exclude ?? [])
      const shimsPackages = /^(expose|imports|exports|script)-loader$/.test(name)
      t.refuse(`${name} is not run on ${rule.test ?? 'any file'}.`, shimsPackages || !rule.resourceQuery && kindsOfSource(t).some(applies))
    }
  }
}

/**
 * Reports whether a file meets one of webpack's conditions.
 * @type {(file: string, condition: any) => boolean}
 */
function meets(file, condition) {
  if (Array.isArray(condition)) return condition.some(each => meets(file, each))
  if (typeof condition === 'string') return file.startsWith(condition)
  return typeof condition === 'function' ? condition(file) : condition.test?.(file) ?? true
}

/**
 * Returns the project's sources, and a name for each kind of block in its components, by which vue-loader picks rules.
 * @param {Translation} t
 */
function kindsOfSource(t) {
  const languages = ['css', 'js', ...new Set(Array.from(t.sources().matchAll(/\blang=["'](\w+)/g), match => match[1]))]
  return t.sourceFiles().flatMap(file => file.endsWith('.vue') ? [file, ...languages.map(language => `${file}.${language}`)] : file)
}

/**
 * Lists the files of a pattern that has at most a star in its last part.
 * @param {string} pattern
 */
function expand(pattern) {
  const [start, end] = path.basename(pattern).split('*')
  const dir = path.dirname(pattern)
  const names = end === undefined || !fs.existsSync(dir) ? [path.basename(pattern)] : fs.readdirSync(dir).filter(name => name.startsWith(start) && name.endsWith(end))
  return names.sort().map(name => path.join(dir, name).replaceAll('\\', '/'))
}

/** @type {(t: Translation, config: any, isCLI: boolean) => void} */
function translateResolution(t, { resolve = {}, externals = [] }, isCLI) {
  const aliases = Array.isArray(resolve.alias) ? resolve.alias.map((/** @type {any} */ a) => [a.name + (a.onlyModule ? '$' : ''), a.alias]) : Object.entries(resolve.alias ?? {})
  for (const [key, target] of [...aliases, ...Object.entries(resolve.fallback ?? {}).map(([key, target]) => [`${key}$`, target])]) {
    if (key !== 'core-js') t.alias(key, target)
  }
  const extensions = (resolve.extensions ?? []).flatMap((/** @type {string} */ name) => name === '...' ? ['.js', '.json'] : name.startsWith('.') && name !== '.wasm' ? [name] : [])
  const usual = ['.tsx', '.ts', '.mjs', '.js', '.jsx', '.vue', '.json']
  if (extensions.join() !== usual.filter(name => extensions.includes(name)).join() || !isCLI && extensions.includes('.ts')) t.set('extensions', [...new Set(extensions)])
  t.set('mainFields', resolve.mainFields?.flatMap((/** @type {string} */ name) => name === '...' ? ['browser', 'module', 'main'] : name))
  t.add('conditions', ...(resolve.conditionNames ?? []).filter((/** @type {string} */ name) => !/^(\.\.\.|import|require|browser|module|webpack|default)$/.test(name)))
  t.add('modules', ...(resolve.modules ?? []).filter((/** @type {string} */ dir) => !dir.includes('node_modules')).map((/** @type {string} */ dir) => t.relative(dir)))

  for (const external of [externals].flat()) {
    for (const [request, value] of typeof external === 'string' ? [[external, external]] : external?.constructor === Object ? Object.entries(external) : [[external]]) {
      const global = typeof value === 'string' ? value.replace(/^(var|window|root|global) /, '') : [value?.root ?? value].flat().join('.')
      if (/^[\w$.]+$/.test(global)) t.set(['externals', request], global)
      else t.omitted.add('An external is not a global variable.')
    }
  }
}

/** Modules that an entry lists for browsers that esvue's output does not run in, or for webpack's own server. */
const needlessEntry = /(^|node_modules[\\/])(@babel[\\/]polyfill|babel-polyfill|core-js|regenerator-runtime|whatwg-fetch|es6-promise|eventsource-polyfill|webpack[\\/-](hot|dev))|dev-client/

/**
 * Returns the one script of each entry.
 * @param {Translation} t
 * @param {any} config
 * @returns {Promise<Record<string, string>>}
 */
async function scriptsOf(t, config) {
  const entry = await (typeof config.entry === 'function' ? config.entry() : config.entry ?? './src/index.js')
  /** @type {Record<string, string>} */
  const scripts = {}
  for (const [name, value] of Object.entries(typeof entry === 'string' || Array.isArray(entry) ? { main: entry } : entry)) {
    const all = [value.import ?? value].flat()
    const requests = all.filter(request => !needlessEntry.test(request))
    // Packages that Babel compiled may still expect the global that these supplied.
    if (all.some(request => /babel.polyfill|regenerator-runtime/.test(request))) t.set('provide.regeneratorRuntime', 'regenerator-runtime/runtime')
    if (requests.length > 1) t.refuse(`The entry ${name} starts only from its last module. Import the others there: ${requests.slice(0, -1).map(t.requestFor, t).join(', ')}`)
    if (requests.length === 0) continue
    const stem = path.resolve(config.context ?? t.root, requests.at(-1))
    const endings = ['', '.js', '.ts', '.jsx', '.tsx', '/index.js', '/index.ts']
    scripts[name] = t.relative(endings.map(ending => stem + ending).find(file => fs.statSync(file, { throwIfNoEntry: false })?.isFile()) ?? stem)
  }
  return scripts
}

/** @type {(t: Translation, config: any, cli: any) => void} */
function translateOutput(t, { output = {}, devtool, name }, cli) {
  t.set('outDir', t.relative(output.path ?? 'dist'))
  t.publicPath((cli?.publicPath ?? output.publicPath ?? '').replace(/(.)\/$/, '$1'))
  if (name && !t.settings.title) t.set('title', name)
  if (output.library) t.omitted.add('A library is built by naming its entry, as in: bundle src/index.js --format=esm')
  const isPublished = /source-map/.test(devtool) && !/eval|hidden|inline|nosources/.test(devtool)
  if (isPublished && !cli) t.set('sourceMaps', true)
  if (isPublished && cli && !t.request.serving) t.remarks.add('Vue CLI published source maps. For those, set "sourceMaps": true.')
  if (cli?.assetsDir) t.set('assetsDir', cli.assetsDir)
  const { extract, requireModuleExtension, modules, loaderOptions } = cli?.css ?? {}
  const auto = loaderOptions?.css?.modules?.auto
  if (extract === false) t.set('injectStyles', true)
  if (requireModuleExtension === false || modules === true || typeof auto === 'function' && auto('a.css')) t.set('preprocess.modules.allFiles', true)

  // A server can only name files that have no hash.
  const filename = typeof output.filename === 'string' ? output.filename : '[name].js'
  if (cli ? cli.filenameHashing === false : t.settings.noPage && !/\[\w*hash/.test(filename)) {
    t.set('entryNames', filename.replace(/\.js(\?.*)?$/, '').replace(/(^|\/)js\//, '$1[ext]/'))
  }
}

/** @type {import('./types').Translate} */
async function translate(request, t) {
  const calls = spyOnPlugins()
  const { config, cli } = await (request.tool === 'vue-cli' ? loadVueCLI(request) : loadWebpack(request))
  if (!config) throw new Error('it exports nothing')
  const loaders = takeOutLibraries(t, config, [...loadersIn(config.module?.rules ?? config.module?.loaders)])
  await translatePlugins(t, config, { cli, calls, scripts: await scriptsOf(t, config), load })
  translateOutput(t, config, cli)
  translateResolution(t, config, Boolean(cli))
  translateLoaders(t, loaders, Boolean(cli))
  if (request.serving) t.devServer({ ...config.devServer, ...cli?.devServer })
}

module.exports = { translate }
