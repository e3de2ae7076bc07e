// Learns the options that a config gives to the packages that it imports.
'use strict'
const Module = /** @type {any} */ (require('module'))
const { isProjectFile } = require('../../../../../internal/replay/js/spy')

/**
 * The hook for imports. It may run in another thread, so it is complete in itself.
 * @param {Record<string, string[]>} packages
 * @param {string} parent
 * @param {{url: string}} found
 */
function redirect(packages, parent, found) {
  const name = Object.keys(packages).find(name => found.url.includes(`/node_modules/${name}/`))
  if (!name || !parent?.startsWith('file:') || parent.includes('/node_modules/') && !parent.includes('.timestamp-')) return found
  const from = JSON.stringify(found.url)
  const wrap = (/** @type {string} */ key) => `globalThis[Symbol.for('esvue.wrap')](all.${key}, ${JSON.stringify(name)})`
  const named = packages[name].map(key => `export const ${key} = ${wrap(key)};`).join('')
  const code = `import * as all from ${from}; export * from ${from}; export default ${wrap('default')}; ${named}`
  return { url: `data:text/javascript,${encodeURIComponent(code)}`, shortCircuit: true }
}

/**
 * Plugins keep their options to themselves, so this wraps the functions that make them.
 * @param {Record<string, string[]>} packages the names of those functions in each package, besides its default export
 * @param {(name: string, original: Function, args: any[]) => any} [replace] takes the place of each call
 * @returns {WeakMap<object, {name: string, args: any[]}>} the package and the arguments for each plugin that they go on to make
 */
function spyOnPackages(packages, replace) {
  const calls = new WeakMap()
  /** @type {(made: any, name: string, args: any[]) => any} */
  const record = (made, name, args) => {
    for (const plugin of [made].flat(Infinity)) {
      if (Object(plugin) === plugin) calls.set(plugin, { name, args })
    }
    return made
  }
  /** @type {(value: any, name: string) => any} */
  const wrap = (value, name) => Object(value) !== value ? value : new Proxy(value, {
    apply: (target, self, args) => replace ? replace(name, target, args) : record(Reflect.apply(target, self, args), name, args),
    construct: (target, args) => record(Reflect.construct(target, args), name, args),
    get: (target, key) => key === 'default' || packages[name].includes(/** @type {string} */ (key)) ? wrap(target[key], name) : target[key],
  })
  Object.assign(globalThis, { [Symbol.for('esvue.wrap')]: wrap })

  const load = Module._load
  Module._load = function (/** @type {string} */ request, /** @type {any} */ parent, /** @type {any[]} */ ...rest) {
    const loaded = load.call(this, request, parent, ...rest)
    const file = `/node_modules/${request.replaceAll('\\', '/')}/`
    const name = Object.keys(packages).find(name => file.includes(`/node_modules/${name}/`))
    return name && isProjectFile(parent?.filename ?? '') ? wrap(loaded, name) : loaded
  }
  if (Module.registerHooks) {
    /** @type {(request: string, context: any, next: Function) => any} */
    const resolve = (request, context, next) =>
      [...context.conditions].includes('import') ? redirect(packages, context.parentURL, next(request, context)) : next(request, context)
    Module.registerHooks({ resolve })
  } else {
    const hook = `export const resolve = async (request, context, next) => (${redirect})(${JSON.stringify(packages)}, context.parentURL, await next(request, context))`
    Module.register?.(`data:text/javascript,${encodeURIComponent(hook)}`)
  }
  return calls
}

module.exports = { spyOnPackages }
