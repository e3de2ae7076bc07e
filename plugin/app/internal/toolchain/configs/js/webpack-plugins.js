// Translates the plugins of webpack and of Babel.
'use strict'
const fs = require('fs')
const path = require('path')
const { changesOutput, changesSources } = require('./effects')
const { spyOnPackages } = require('./packages')

/** @typedef {import('./types').Translation} Translation */

/** Plugins whose work esvue does unasked, or that leave the page as it is. */
const needless = new RegExp([
  'VueLoader', 'MiniCssExtract', 'ExtractText', 'OptimizeCss', 'CssMinimizer', 'Uglify', 'Terser', 'CaseSensitive', 'FriendlyErrors', 'Progress', 'WebpackBar',
  'Preload', 'ScriptExt', 'Cors', 'Modern', 'Safari', 'ModuleIds', 'NamedChunks', 'NamedModules', 'CommonsChunk', 'ModuleConcatenation', 'OccurrenceOrder',
  'ChunkCount', 'MinChunkSize', 'HotModule', 'NoEmit', 'Clean', 'Analyzer', 'Notifier', 'Lint', 'ForkTs', 'HardSource', 'LoaderOptions', 'Ignore',
  'ContextReplacement', 'MomentLocales', 'GitRevision', 'SpriteLoader', 'SVGSprite', 'Dashboard', 'Imagemin', 'ImageMinimizer', 'LodashModule',
  'CircularDependency', 'DuplicatePackage', 'SpeedMeasure', 'UnusedFiles', 'Deadcode', 'BundleStats', 'Visualizer', 'SplitChunks', 'RuntimeChunk',
  'Aggressive', 'Dedupe', 'DllReference', 'InlineManifest', 'InlineChunk', 'DevTool', 'PurgeCSS', 'Purify', 'Prefetch', 'Happy',
].join('|'), 'i')

const spyOnPlugins = () => spyOnPackages({ 'copy-webpack-plugin': [], 'compression-webpack-plugin': [], 'dotenv-webpack': [] })

/** @type {(t: Translation, name: string, value: any) => void} */
function define(t, name, value) {
  const key = name.match(/^process\.env\.(.*)/)?.[1]
  // Vue CLI's own definitions are what esvue makes of the .env files.
  const isStandard = t.request.tool === 'vue-cli' && (key === 'BASE_URL' || key?.startsWith('VUE_APP_') && value === JSON.stringify(process.env[key]))
  if (name === 'process.env' && value?.constructor === Object) {
    for (const [inner, each] of Object.entries(value)) define(t, `${name}.${inner}`, each)
  } else if (value?.constructor === Object) {
    // Each string in an object is code.
    /** @type {(value: any) => string} */
    const codeOf = value => value?.constructor === Object ? `{${Object.entries(value).map(([key, each]) => `${JSON.stringify(key)}:${codeOf(each)}`)}}` : String(value)
    t.define(name, codeOf(value))
  } else if (key && !isStandard) {
    t.defineVariable(key, value)
  } else if (!key) {
    t.define(name, typeof value === 'function' ? String(value) : value)
  }
}

/** @type {(t: Translation, patterns: any[], outDir: string) => void} */
function translateCopies(t, patterns, outDir) {
  for (const pattern of patterns) {
    const { from, to = '', context = '' } = typeof pattern === 'string' ? /** @type {any} */ ({ from: pattern }) : pattern
    const dir = path.resolve(t.root, context, String(from))
    if (t.settings.publicDir || typeof to !== 'string' || !fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
      t.refuse(`${t.relative(dir)} is not copied, because only one whole folder is. Move it to the public folder.`, dir.includes('*') || fs.existsSync(dir))
      continue
    }
    t.set('publicDir', t.relative(dir))
    t.set('publicPrefix', path.relative(outDir, path.resolve(outDir, to)).replaceAll('\\', '/'))
  }
}

/** The options of html-webpack-plugin that are not values for the page. */
const pageOptions = new RegExp(`^(${[
  'template\\w*', 'filename', 'title', 'inject', 'minify', 'hash', 'cache', 'compile', 'showErrors', 'chunks\\w*', 'excludeChunks', 'xhtml',
  'scriptLoading', 'publicPath', 'favicon', 'meta', 'base', 'entry', 'alwaysWriteToDisk', 'manifest',
].join('|')})$`)

/**
 * @param {Translation} t
 * @param {any[]} pages the options of each html-webpack-plugin
 * @param {Record<string, string>} scripts of each entry
 * @param {string} outDir
 */
function translatePages(t, pages, scripts, outDir) {
  const names = Object.keys(scripts)
  const isSingle = names.length === 1 && (pages.length > 0 || fs.existsSync(path.join(t.root, 'index.html')))
  if (isSingle) t.set('entry', /^src\/main\.[jt]s$/.test(scripts[names[0]]) ? undefined : scripts[names[0]])
  else t.set('entries', scripts)
  if (!isSingle && pages.length === 0) t.set('noPage', true)

  for (const options of pages) {
    const written = String(options.template ?? '').split('!').pop()?.split('?')[0] ?? ''
    const hasTemplate = fs.statSync(path.resolve(t.root, written), { throwIfNoEntry: false })?.isFile() && !written.includes('node_modules')
    const template = hasTemplate ? t.relative(written) : undefined
    const file = path.relative(outDir, path.resolve(outDir, String(options.filename ?? 'index.html'))).replaceAll('\\', '/')
    const title = options.title === 'Webpack App' ? undefined : options.title
    const chunks = names.filter(name => !Array.isArray(options.chunks) || options.chunks.includes(name))
    const name = isSingle ? 'app' : chunks[0]
    if (isSingle && pages.length === 1 && file === path.basename(template ?? 'index.html')) {
      t.set('page', /^(public\/)?index\.html$/.test(template ?? '') ? undefined : template)
      t.set('title', title)
    } else if (chunks.length === 1 && !t.settings.pages?.[name]) {
      t.set(['pages', name], { template, file, title })
    } else {
      t.refuse(`The page ${file} is not written, because a page has one entry and an entry has one page.`)
    }
    const parameters = typeof options.templateParameters === 'object' ? options.templateParameters : {}
    for (const [key, value] of Object.entries({ ...options, ...parameters })) {
      if (!pageOptions.test(key) && typeof value !== 'function') t.set(['html', key], value)
    }
    // esvue takes a name with no value for a mistake, but here the page is known to do without it.
    const text = template ? fs.readFileSync(path.join(t.root, template), 'utf8') : ''
    for (const [, key] of text.matchAll(/htmlWebpackPlugin\.options\.(\w+)/g)) {
      if (key !== 'title' && options[key] === undefined) t.set(['html', key], null)
    }
    if (options.favicon) t.omitted.add(`The favicon of ${file} is not added. Put it in the public folder, and link to it in the page.`)
  }
}

/**
 * @param {Translation} t
 * @param {(file: string) => Promise<any>} load
 */
async function translateBabel(t, load) {
  const name = ['babel.config.js', 'babel.config.cjs', 'babel.config.mjs', '.babelrc.js', 'babel.config.json', '.babelrc', 'package.json']
    .find(name => fs.existsSync(path.join(t.root, name)))
  if (!name) return
  const file = path.join(t.root, name)
  t.files.push(file)
  // JSON with comments and bare keys, as Babel allows, is an expression.
  const exported = name.endsWith('js') ? await load(file) : require('vm').runInNewContext(`(${fs.readFileSync(file, 'utf8')}\n)`)
  const env = process.env.BABEL_ENV ?? process.env.NODE_ENV ?? ''
  const nothing = () => {}
  const api = {
    cache: Object.assign(nothing, { forever: nothing, never: nothing, using: nothing, invalidate: nothing }), assertVersion: nothing, caller: nothing,
    env: (/** @type {any} */ wanted) => wanted === undefined ? env : typeof wanted === 'function' ? wanted(env) : [wanted].flat().includes(env),
  }
  const config = (name === 'package.json' ? exported.babel : typeof exported === 'function' ? exported(api) : exported) ?? {}

  // Under Babel 6, a plugin may have a list of options, each for one library.
  const uses = [...config.plugins ?? [], ...config.env?.[env]?.plugins ?? []].map(item => [item].flat())
    .flatMap(([request, options = {}]) => [options].flat().map(each => [request, each]))
  for (const [request, options] of uses) {
    const plugin = typeof request === 'string' ? request.replace(/.*babel-plugin-/, '') : 'written in the config'
    const { libraryName = 'element-ui', libraryDirectory = options.libDir ?? 'lib', style, styleLibraryName: theme } = options
    const module = `${libraryName}/${libraryDirectory}/[name]`.replace('//', '/')
    if (plugin === 'transform-remove-console' && !options.exclude) {
      t.add('drop', 'console')
    } else if (plugin === 'import' && !options.customName && typeof style !== 'function') {
      // Without styles, it only makes the bundle smaller, and names that are not in kebab-case are left alone.
      if (options.camel2DashComponentName !== false) t.set(['importOnDemand', libraryName], { module, style: style ? `${module}/style${style === 'css' ? '/css' : ''}` : undefined })
    } else if (plugin === 'component') {
      const folder = theme?.startsWith('~') ? `/${theme.slice(1)}` : `${libraryName}/${libraryDirectory}/${theme}`
      // The default is true only from version 1, so the library's own files have to tell.
      const sheet = style ?? fs.existsSync(path.join(t.root, 'node_modules', libraryName, libraryDirectory, 'button/style.css'))
      const own = sheet && { style: `${module}/${sheet === true ? 'style.css' : sheet}` }
      const styles = theme ? { style: `${folder}/[name].css`, base: `${folder}/base.css` } : own
      t.set(['importOnDemand', libraryName], { module, ...styles })
    } else if (!/^(@babel\/|syntax-|transform-(runtime|vue-jsx|class-prop|object-rest|decorators|es2015|async-to|regenerator|export-ext|remove-debugger)|dynamic-import-|lodash|istanbul|jsx-|@vue\/)/.test(plugin)) {
      t.refuse(`The Babel plugin ${plugin} is not run.`, changesSources(t, [request, options]))
    }
  }
}

/**
 * @param {Translation} t
 * @param {any} config
 * @param {{cli: any, calls: ReturnType<typeof spyOnPlugins>, scripts: Record<string, string>, load: (file: string) => Promise<any>}} context
 */
async function translatePlugins(t, config, { cli, calls, scripts, load }) {
  const outDir = config.output?.path ?? path.join(t.root, 'dist')
  const pages = []
  const hasPWAPlugin = cli && config.plugins.some((/** @type {any} */ plugin) => plugin?.constructor.name === 'HtmlPwaPlugin')
  // Only Vue CLI copies a folder unasked.
  t.set('publicDir', cli && fs.existsSync(path.join(t.root, 'public')) ? 'public' : '')
  for (const plugin of (config.plugins ?? []).filter(Boolean)) {
    const call = calls.get(plugin)
    const name = call?.name ?? plugin.constructor.name
    const options = call?.args[0] ?? {}
    if (name === 'HtmlWebpackPlugin') {
      pages.push({ ...plugin.options, ...plugin.userOptions })
    } else if (name === 'dotenv-webpack') {
      const definitions = plugin.definitions ?? plugin.formatData({ variables: plugin.gatherVariables(), target: 'web', version: '5' })
      for (const [key, code] of Object.entries(definitions).filter(([key]) => key !== 'process.env')) {
        t.define(key, t.request.keeping ? `"\${env:${key.replace('process.env.', '')}}"` : code)
      }
    } else if (name === 'DefinePlugin') {
      for (const [key, value] of Object.entries(plugin.definitions)) define(t, key, value)
    } else if (name === 'EnvironmentPlugin') {
      for (const key of plugin.keys.filter((/** @type {string} */ key) => key !== 'NODE_ENV')) {
        const fallback = plugin.defaultValues[key]
        t.define(`process.env.${key}`, typeof (fallback ?? '') === 'string' ? JSON.stringify(`\${env:${key}${fallback ? `:-${fallback}` : ''}}`) : fallback)
      }
    } else if (name === 'ProvidePlugin') {
      for (const [key, value] of Object.entries(plugin.definitions)) {
        const [request, ...exported] = [value].flat()
        t.set(['provide', key], [t.requestFor(request), ...exported].join('#'))
      }
    } else if (name === 'copy-webpack-plugin') {
      translateCopies(t, options.patterns ?? options, outDir)
    } else if (cli && plugin.__pluginName === 'copy') {
      const patterns = plugin.patterns ?? plugin.__pluginArgs?.[0] ?? []
      translateCopies(t, patterns.filter((/** @type {any} */ pattern) => pattern.from !== path.join(t.root, 'public')), outDir)
    } else if (name === 'compression-webpack-plugin') {
      t.add('compress', /brotli/i.test(options.algorithm) ? 'br' : 'gzip')
    } else if (hasPWAPlugin && /^(HtmlPwaPlugin|GenerateSW|InjectManifest)$/.test(name)) {
      t.set('pwa', true)
    } else if (!needless.test(name) && !(cli && name === 'MovePlugin')) {
      t.refuse(`The webpack plugin ${/^(Object|Function)$/.test(name) ? 'that is written in the config' : name} is not run.`, changesOutput(plugin))
    }
  }
  if (cli && cli.indexPath !== 'index.html' && pages.length === 1) pages[0].filename = cli.indexPath
  // In Vue CLI's pages, webpackConfig.name often stands for the title.
  if (cli && config.name && pages.length === 1 && pages[0].title === JSON.parse(fs.readFileSync(path.join(t.root, 'package.json'), 'utf8')).name) delete pages[0].title
  translatePages(t, pages, scripts, outDir)
  await translateBabel(t, load)
}

module.exports = { spyOnPlugins, translatePlugins }
