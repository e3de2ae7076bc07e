// Translates into esvue.json the kinds of option that Vite and webpack have in common.
'use strict'
const fs = require('fs')
const path = require('path')
const vm = require('vm')

/**
 * Returns the text that a regular expression matches, if it is no more than that, such as "@/" for /^@\//.
 * @param {string} source without its anchors
 */
const literalOf = source => /^(?:\\[^\w]|[^\\.*+?()[\]{}|^$])+$/.test(source) ? source.replace(/\\(.)/g, '$1') : undefined

/** @param {Record<string, any>} object */
const strings = object => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, String(value)]))

const usualAssets = /^(a?png|avif|bmp|cur|gif|ico|jpe?g|svg|webp|eot|[ot]tf|woff2?|aac|flac|m4a|mov|mp[34]|ogg|opus|vtt|wav|webm|pdf)$/

// Definitions that esvue makes itself.
const builtIn = {
  __VUE_OPTIONS_API__: 'true', __VUE_PROD_DEVTOOLS__: 'false', __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
}

class Translation {
  /** @type {Record<string, any>} */
  settings = {}
  /** @type {Set<string>} */
  omitted = new Set()
  /** @type {Set<string>} */
  remarks = new Set()
  /** @type {string[]} */
  files = []

  /** @param {import('./types').Request} request */
  constructor(request) {
    this.request = request
    /** The folder that the settings' paths start at. */
    this.root = request.dir
  }

  /**
   * Sets a value unless it is undefined.
   * @param {string | string[]} keys a list, or keys joined by dots
   * @param {any} value
   */
  set(keys, value) {
    if (value === undefined) return
    const list = Array.isArray(keys) ? keys : keys.split('.')
    let object = this.settings
    for (const key of list.slice(0, -1)) object = object[key] ??= {}
    object[list[list.length - 1]] = value
  }

  /** @type {(key: string, ...values: string[]) => void} */
  add(key, ...values) {
    const earlier = key.split('.').reduce((object, name) => object?.[name], /** @type {any} */ (this.settings)) ?? []
    if (values.length) this.set(key, [...new Set([...earlier, ...values])])
  }

  /**
   * Notes something that the settings lack, and that would change the output. A build fails while it is listed.
   * @param {string} text
   * @param {boolean} [matters] false if the project is known to do without it
   */
  refuse(text, matters = true) {
    if (matters) this.add('unsupported', text)
    else this.omitted.add(text)
  }

  /** @param {string} file */
  relative(file) {
    return path.relative(this.root, path.resolve(this.root, file)).replaceAll('\\', '/') || '.'
  }

  /** @param {string | undefined} url */
  publicPath(url) {
    if (url !== undefined) this.set('publicPath', ['', '.', './', 'auto'].includes(url) ? './' : url)
  }

  /**
   * Returns the request for a module that is named by a request or by its path.
   * @param {string} target
   */
  requestFor(target) {
    // In Vite, "/src" is a URL of the project.
    const file = target.startsWith('/') && !target.startsWith(this.request.dir) && fs.existsSync(path.join(this.root, target)) ? path.join(this.root, target) : target
    if (!path.isAbsolute(file)) return file.replace(/(.)\/$/, '$1')
    const inPackage = file.replaceAll('\\', '/').split('/node_modules/').slice(1).pop()
    if (inPackage && fs.existsSync(path.join(this.request.dir, 'node_modules', inPackage))) return inPackage
    return this.relative(file).replace(/^(?!\.\.?(\/|$))/, './')
  }

  /**
   * @param {string | RegExp} find
   * @param {any} target
   */
  alias(find, target) {
    let key = /** @type {string | undefined} */ (find)
    let to = target === false ? '' : target
    if (find instanceof RegExp && typeof to === 'string') {
      const [, start, rest] = /** @type {string[]} */ (find.source.match(/^\^?(.*?)(\(\.[*+]\)\$?|\$)?$/))
      key = literalOf(start)?.concat(rest === '$' ? '$' : '')
      if (rest?.startsWith('(')) to = to.replace(/\$1$/, '')
      if (key === '~' && (to === '' || /node_modules[\\/]?$/.test(to))) return // style sheets may name packages so anyway
    }
    if (!key || typeof to !== 'string' || to.includes('$1')) {
      const fits = (/** @type {string} */ text) => find instanceof RegExp ? text.search(find) >= 0 : text.startsWith(find.replace(/\$$/, ''))
      return this.refuse(`The alias ${find} is not a plain prefix with one target.`, this.sources().split(/['"`]/).some(text => !/\s/.test(text) && fits(text)))
    }
    key = key.replace(/(.)\/$/, '$1')
    to = this.requestFor(to)
    const isDefault = key === '@' && to === './src' || /^vue\$?$/.test(key) && to.startsWith('vue/dist/vue.runtime.')
    // The first alias that fits applies in both tools, and the longest in esvue.
    const isShadowed = Object.keys(this.settings.alias ?? {}).some(earlier => `${key}/`.startsWith(`${earlier}/`))
    if (!isDefault && !isShadowed) this.set(['alias', /\.[cm]?js$/.test(to) && to.includes('/') ? key.replace(/\$?$/, '$') : key], to)
  }

  /**
   * @param {string} name
   * @param {any} value code, or a value that is not a string
   */
  define(name, value) {
    const code = typeof value === 'string' ? value.trim() : JSON.stringify(value) ?? 'undefined'
    if (name.endsWith('.NODE_ENV') || /** @type {any} */ (builtIn)[name] === code) return
    const isName = (/** @type {string} */ text) => /^[A-Za-z_$][\w$]*(\.[\w$]+)*$/.test(text)
    if (!isName(name)) return void (name.startsWith('process.env.') || this.omitted.add(`The definition of ${name} is not of a name.`))
    if (isName(code)) return this.set(['define', name], code)
    let constant
    try {
      constant = vm.runInNewContext(`(${code})`, { Date: undefined, Math: undefined }, { timeout: 1000 })
    } catch {
      // It needs the browser.
    }
    const json = JSON.stringify(constant)
    if (json === undefined || Object.prototype.toString.call(constant) === '[object RegExp]') {
      this.refuse(`The definition of ${name} is code that is neither a constant nor a name.`, this.usedInSources(name))
    } else if (name === 'process.env' && constant && typeof constant === 'object') {
      this.set(['define', name], '{}')
      for (const [key, each] of Object.entries(constant)) this.defineVariable(key, JSON.stringify(each))
    } else {
      this.set(['define', name], json)
    }
  }

  /**
   * Defines a key of process.env. A config may copy all of the shell's there, and those must not be written to a file.
   * @param {string} key
   * @param {any} code
   */
  defineVariable(key, code) {
    const isCopied = process.env[key] !== undefined && code === JSON.stringify(process.env[key])
    const isProjectVariable = key in this.request.variables || /^(VITE|VUE_APP)_/.test(key)
    if (!this.request.keeping || !isCopied) return this.define(`process.env.${key}`, code)
    if (isProjectVariable || this.usedInSources(`process.env.${key}`)) this.define(`process.env.${key}`, `"\${env:${key}}"`)
  }

  /** @type {string[] | undefined} */
  #files
  /** @type {string | undefined} */
  #sources

  /** The project's components, scripts and stylesheets. */
  sourceFiles() {
    /** @type {(dir: string) => string[]} */
    const list = dir => fs.readdirSync(dir, { withFileTypes: true }).flatMap(entry => {
      const file = path.join(dir, entry.name)
      if (/^(\.|node_modules$|dist$)/.test(entry.name) || file === this.request.file) return []
      if (entry.isDirectory()) return list(file)
      return entry.isFile() && /\.(vue|[jt]sx?|css|s[ac]ss|less|styl|json|svg)$/.test(entry.name) ? [file] : []
    })
    return this.#files ??= list(this.root)
  }

  /** The text of its components and scripts. */
  sources() {
    return this.#sources ??= this.sourceFiles().filter(file => /\.(vue|[jt]sx?)$/.test(file)).map(file => fs.readFileSync(file, 'utf8')).join('\n')
  }

  /** @param {string} name */
  usedInSources(name) {
    return new RegExp(`${name.replace(/[^\w]/g, '\\$&')}\\b`).test(this.sources())
  }

  /**
   * @param {any} options of Vue's template compiler
   * @param {any} assetAttributes
   */
  templates(options = {}, assetAttributes = undefined) {
    const { whitespace, preserveWhitespace, delimiters, comments, isCustomElement } = options
    this.set('compilerOptions.whitespace', whitespace ?? (preserveWhitespace === false ? 'remove' : undefined))
    this.set('compilerOptions.delimiters', delimiters)
    this.set('compilerOptions.comments', comments)
    if (isCustomElement) this.customElements(isCustomElement)
    for (const key of ['modules', 'directives', 'nodeTransforms', 'directiveTransforms']) {
      if (Object.keys(options[key] ?? {}).length) this.refuse(`The template compiler's ${key} are JavaScript functions.`)
    }
    const { MODE, ...features } = options.compatConfig ?? {}
    if (MODE === 2 || Object.entries(features).some(([name, on]) => name.startsWith('COMPILER_') && on)) {
      this.refuse("compatConfig has templates compiled as Vue 2's. Rewrite their filters, .sync, .native, is, inline-template and bare <template> for Vue 3; @vue/compat's runtime can stay.")
    }
    for (const [tag, attributes] of Object.entries(assetAttributes?.tags ?? assetAttributes ?? {})) {
      const list = [attributes].flat()
      const isUsual = ['img src', 'source src', 'video src,poster', 'image xlink:href'].includes(`${tag} ${list}`)
      if (tag !== 'base' && !isUsual && list.every(name => typeof name === 'string')) this.set(['transformAssetUrls', tag], list)
    }
  }

  /**
   * Asks the config's function about each word in the project that may be a tag, and about others with the same prefix.
   * @param {(tag: string) => boolean} isCustom
   */
  customElements(isCustom) {
    const tags = new Set(Array.from(this.sources().matchAll(/<([A-Za-z][\w:-]*)/g), match => match[1]))
    for (const tag of [...tags].sort().filter(tag => isCustom(tag))) {
      const prefix = tag.match(/^[^-]+-/)?.[0]
      this.add('customElements', prefix && isCustom(`${prefix}any-other`) ? `${prefix}*` : tag)
    }
  }

  /**
   * @param {string} language scss, sass, less or stylus
   * @param {any} given its options, in the form of any version of its loader, or in Vite's
   */
  preprocessor(language, given = {}) {
    const nested = given.sassOptions ?? given.lessOptions ?? given.stylusOptions
    const options = { ...given, ...nested }
    const data = options.additionalData ?? options.prependData ?? options.data
    if (typeof data === 'function' || typeof nested === 'function') this.refuse(`The options of ${language} are worked out by a function.`)
    if (typeof data === 'string') this.prepend(language, data)
    const folders = [options.includePaths, options.loadPaths, options.paths, options.include].flat().filter(dir => typeof dir === 'string')
    this.add('preprocess.loadPaths', ...folders.map(dir => this.relative(path.resolve(this.request.dir, dir))))
    const set = (/** @type {string} */ key, /** @type {any} */ value) => this.set(['preprocess', language, key], value)
    if (language === 'less') {
      for (const key of ['modifyVars', 'globalVars'].filter(key => options[key])) {
        set(key, Object.fromEntries(Object.entries(strings(options[key])).map(([name, value]) => [name, this.portable(value)])))
      }
      set('javascriptEnabled', options.javascriptEnabled)
      set('math', typeof options.math === 'number' ? ['always', 'parens-division', 'parens'][options.math] : options.math?.replace('strict', 'parens'))
    }
    if (language === 'stylus') {
      this.add('preprocess.stylus.import', ...[options.import ?? options.imports ?? []].flat().map(file => this.portable(file)))
      set('define', Array.isArray(options.define) ? Object.fromEntries(options.define) : options.define)
      this.add('preprocess.stylus.use', ...[options.use ?? []].flat().filter(plugin => typeof plugin === 'string'))
    }
    for (const key of ['functions', 'importer', 'importers', 'plugins', 'use']) {
      if ([options[key] ?? []].flat().some(value => typeof value !== 'string')) this.refuse(`The ${key} of ${language} are JavaScript.`, !key.startsWith('importer')) // a missing import is an error anyway
    }
  }

  /**
   * Gives a loader to each extension that a pattern names, unless esvue does the same for it unasked.
   * @param {any} pattern a glob or a regular expression
   * @param {string} loader
   */
  loader(pattern, loader) {
    const words = String(pattern.source ?? pattern).replace(/(\w*)(\w)\?(\w*)/g, '$1$3|$1$2$3').match(/\w+/g) ?? []
    const fits = (/** @type {string} */ word) => pattern instanceof RegExp ? pattern.test(`a.${word}`) : new RegExp(`\\*\\.[{(]?([\\w,|]*[,|])?${word}\\b`).test(pattern)
    const extensions = words.filter(fits)
    if (extensions.length === 0) this.omitted.add(`The files that match ${pattern} have no loader. Name their extension under "loaders".`)
    for (const extension of extensions.filter(word => loader !== 'file' || !usualAssets.test(word))) this.set(['loaders', `.${extension}`], loader)
  }

  /** @param {any} options of CSS modules, in either tool */
  cssModules(options) {
    const convention = options?.localsConvention ?? options?.exportLocalsConvention
    const name = typeof convention === 'string' && convention.replace(/-(\w)/g, (_, letter) => letter.toUpperCase())
    if (name && name !== 'asIs') this.set('preprocess.modules.localsConvention', name)
    if (typeof convention === 'function' || options?.scopeBehaviour === 'global' || options?.globalModulePaths) {
      this.refuse('Of the options of CSS modules, only a named localsConvention applies.')
    }
  }

  /**
   * Adds to the code that goes before each style sheet in a language.
   * @param {string} language
   * @param {string} code
   */
  prepend(language, code) {
    const lines = [this.settings.preprocess?.[language]?.additionalData, this.portable(code.trim())].filter(Boolean)
    if (lines.length) this.set(['preprocess', language, 'additionalData'], lines.join('\n'))
  }

  /**
   * Takes the project's folder out of the paths in a piece of a style sheet, which then finds them through the load paths.
   * @param {string} code
   */
  portable(code) {
    const shorter = code.replaceAll(this.root + path.sep, '').replaceAll(`${this.root.replaceAll('\\', '/')}/`, '')
    if (shorter !== code) this.add('preprocess.loadPaths', '.')
    return shorter
  }

  /** @param {any} server the options of either tool's development server */
  devServer(server = {}) {
    const { host, port, allowedHosts, proxy } = server
    this.set('devServer.host', host === true ? '0.0.0.0' : host === 'localhost' ? undefined : host || undefined)
    this.set('devServer.port', Number(port) || undefined)
    if (Array.isArray(allowedHosts)) this.add('devServer.allowedHosts', ...allowedHosts)
    if (server.https || server.server === 'https') this.remarks.add('The development server has no HTTPS.')
    if (['before', 'after', 'setupMiddlewares', 'onBeforeSetupMiddleware', 'onAfterSetupMiddleware'].some(key => server[key])) {
      this.remarks.add("The development server does not run the config's middleware. Run that as a server of its own, behind devServer.proxy.")
    }
    // webpack takes one rule as it takes a list, and an object's keys less a last "/*".
    const isWebpack = this.request.tool === 'webpack'
    const rules = typeof proxy === 'string' ? [['*', { target: proxy }]]
      : Array.isArray(proxy) || proxy?.target ? [proxy].flat().flatMap(rule => [rule.context ?? rule.path].flat().map(key => [key, rule]))
      : Object.entries(proxy ?? {}).map(([key, rule]) => [isWebpack ? key.replace(/^\*$/, '**').replace(/\/\*$/, '') || '/' : key, rule])
    for (const [key, rule] of rules) this.proxy(key, typeof rule === 'string' ? { target: rule, changeOrigin: !isWebpack } : rule)
  }

  /**
   * @param {any} key
   * @param {any} rule
   */
  proxy(key, rule) {
    const target = rule.target instanceof URL ? rule.target.href : rule.target
    const rewrite = rule.rewrite ?? rule.pathRewrite
    const pathRewrite = typeof rewrite === 'function' ? replacementsOf(rewrite) : rewrite
    if (typeof key !== 'string' || typeof target !== 'string' || !target || rewrite && !pathRewrite) {
      return void this.omitted.add(`The proxy for ${key} has no target, or is worked out by a function.`)
    }
    // The first rule that fits applies in both tools, and the longest in esvue.
    const plain = (/** @type {string} */ text) => text.replace(/^\^/, '')
    const earlier = Object.keys(this.settings.devServer?.proxy ?? {})
    if (earlier.some(other => plain(key).startsWith(plain(other)))) return
    const pattern = earlier.find(other => other.length < key.length && /[*+?()[|]/.test(other))
    if (pattern) this.remarks.add(`The proxy tries ${key} before ${pattern}, as it is longer.`)
    const { changeOrigin, ws, secure, xfwd, rewriteWsOrigin, headers, cookieDomainRewrite } = rule
    this.set(['devServer', 'proxy', key], {
      target, pathRewrite, changeOrigin, ws, secure, xfwd, rewriteWsOrigin, headers: headers && strings(headers),
      cookieDomainRewrite: typeof cookieDomainRewrite === 'string' ? cookieDomainRewrite : undefined,
    })
    for (const hook of ['bypass', 'configure', 'router', 'onProxyReq', 'onProxyRes'].filter(hook => rule[hook])) {
      this.remarks.add(`The proxy for ${key} does not run its function ${hook}.`)
    }
  }
}

/**
 * Returns the replacements that a function makes in a path, or nothing if it does anything else.
 * @param {(path: any) => any} rewrite
 */
function replacementsOf(rewrite) {
  /** @type {Record<string, string>} */
  const found = {}
  const recorder = {
    /** @type {(pattern: string | RegExp, to: any) => any} */
    replace(pattern, to) {
      if (typeof to !== 'string') return undefined
      found[typeof pattern === 'string' ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : pattern.source.replaceAll('\\/', '/')] = to
      return recorder
    },
  }
  try {
    return rewrite(recorder) === recorder ? found : undefined
  } catch {
    return undefined
  }
}

module.exports = { Translation }
