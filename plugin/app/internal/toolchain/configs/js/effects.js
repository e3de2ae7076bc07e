// Finds out whether a project can do without a plugin of webpack's or of Babel's. In doubt, it cannot.
'use strict'
const fs = require('fs')
const { createRequire } = require('module')
const path = require('path')

/** What a plugin may ask of webpack without a say in the files that it writes. */
const harmless = /^(hooks\.|plugin )(done|after-?done|after-?emit|failed|invalid|(before-?|watch-?)?run|watch-?close|shutdown)\b|^getInfrastructureLogger/i

/**
 * Applies a webpack plugin to a stand-in for the compiler, which notes what it calls and sets there.
 * @param {any} plugin
 */
function changesOutput(plugin) {
  let changes = false
  /** @type {(name: string) => any} */
  const standIn = name => new Proxy(() => {}, {
    get: (_, key) => typeof key === 'string' ? standIn(name ? `${name}.${key}` : key) : () => '',
    set() {
      changes = true
      return true
    },
    apply(_, __, [first]) {
      changes ||= !harmless.test(name === 'plugin' ? `plugin ${first}` : name)
      return standIn(name)
    },
  })
  try {
    const compiler = standIn('')
    if (typeof plugin === 'function') plugin.call(compiler, compiler)
    else plugin.apply(compiler)
  } catch {
    return true
  }
  return changes
}

/**
 * Runs a Babel plugin alone on each of the project's scripts, until it changes one.
 * @param {import('./types').Translation} t
 * @param {any[]} plugin with its options
 */
function changesSources(t, plugin) {
  try {
    const load = createRequire(path.join(t.root, 'package.json'))
    const babel = load('@babel/core')
    return t.sourceFiles().filter(file => /\.(vue|[jt]sx?)$/.test(file)).some(filename => {
      const text = fs.readFileSync(filename, 'utf8')
      const scripts = filename.endsWith('.vue') ? Array.from(text.matchAll(/<script\b[^>]*>(.*?)<\/script>/gs), match => match[1]) : [text]
      const syntax = ['typescript', 'decorators-legacy', ...filename.endsWith('.ts') ? [] : ['jsx']]
      /** @type {(code: string, plugins: any[]) => string} */
      const print = (code, plugins) => babel.transformSync(code, {
        filename, cwd: t.root, configFile: false, babelrc: false, compact: true, parserOpts: { plugins: syntax }, plugins,
      }).code
      return scripts.some(code => print(code, [plugin]) !== print(code, []))
    })
  } catch {
    return true
  }
}

module.exports = { changesOutput, changesSources }
