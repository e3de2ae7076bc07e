// Runs a config while watching what it reads: the options that it gives its plugins, its variables and the time.
'use strict'
const Module = /** @type {any} */ (require('module'))
const path = require('path')

/** @typedef {import('./types').Request} Request */
/** @typedef {import('./types').Result} Result */

/** @param {string} file a path, a URL or a line of a stack */
const isProjectFile = file => file.includes('.timestamp-') || /[\\/]/.test(file) && !/node_modules|node:|\[eval\]/.test(file)

/** Reports whether the function that calls this one was called by one of the project's own files. */
const isCalledByProject = () => isProjectFile(new Error().stack?.split('\n')[3] ?? '')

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
function spy(packages, replace) {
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

/**
 * Collects the variables that the project's own files read.
 * @param {Result['variables']} variables
 */
function watchVariables(variables) {
  let copied = new Set() // a config that copies all of them does not mean each
  process.env = new Proxy(process.env, {
    ownKeys(target) {
      if (isCalledByProject()) copied = new Set(Reflect.ownKeys(target))
      return Reflect.ownKeys(target)
    },
    get(target, name) {
      const value = Reflect.get(target, name)
      const isNamed = !copied.delete(name) && typeof name === 'string' && typeof value !== 'function'
      if (isNamed && isCalledByProject()) variables[name] = value ?? null
      return value
    },
    set: (target, name, value) => Reflect.set(target, name, value),
  })
}

/** @param {number} time */
function stopClock(time) {
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, self) => Reflect.construct(target, args.length === 0 && isCalledByProject() ? [time] : args, self),
    get: (target, key) => key === 'now' ? () => isCalledByProject() ? time : target.now() : Reflect.get(target, key),
  })
}

/**
 * Gives each variable a marker for its value, and returns the markers by name.
 * @param {Result['variables']} variables
 */
function setMarkers(variables) {
  const names = Object.keys(variables).filter(name => !['NODE_ENV', 'BABEL_ENV'].includes(name))
  const markers = Object.fromEntries(names.map((name, i) => [name, `esVue${i}Marker`]))
  Object.assign(process.env, markers)
  return markers
}

/**
 * Returns a setting with references in the place of the values of variables, or nothing if they do not explain it.
 * @param {string} actual
 * @param {string} probed the same setting from the run with markers
 * @param {Record<string, string>} markers
 * @param {Result['variables']} values
 * @returns {string | undefined}
 */
function withReferences(actual, probed, markers, values) {
  // JSON.stringify of a variable that is not set. An empty string is as false, and leaves room for a value.
  if (actual === 'undefined' && /^"esVue\d+Marker"$/.test(probed)) return withReferences('""', probed, markers, values)
  const parts = probed.split(/(esVue\d+Marker)/)
  const pattern = parts.map((part, i) => i % 2 ? '(.*)' : part.replace(/[^\w]/g, '\\$&')).join('')
  const match = parts.length > 1 && actual.match(new RegExp(`^${pattern}$`, 's'))
  if (!match) return undefined
  let explained = true
  const written = parts.map((part, i) => {
    if (i % 2 === 0) return part
    const name = /** @type {string} */ (Object.keys(markers).find(name => markers[name] === part))
    const found = match[(i + 1) / 2]
    const value = values[name]
    if (value) {
      explained &&= [value, value.replace(/\/$/, ''), JSON.stringify(value).slice(1, -1)].includes(found)
      return `\${env:${name}}`
    }
    explained &&= !found.includes('}')
    return `\${env:${name}${found && `:-${found}`}}`
  })
  return explained ? written.join('') : undefined
}

/**
 * Compares the result of a run with that of the run with markers, and rewrites the former.
 * @param {Result} result
 * @param {any} probedSettings
 * @param {Record<string, string>} markers
 */
function referToVariables(result, probedSettings, markers) {
  /** @type {(actual: any, probed: any, keys: string[]) => any} */
  const visit = (actual, probed, keys) => {
    if (Object(probed) === probed && !Array.isArray(probed) && (actual === undefined || Object(actual) === actual)) {
      const visited = Object.keys({ ...actual, ...probed }).map(key => [key, visit(actual?.[key], probed[key], [...keys, key])])
      return actual && Object.fromEntries(visited)
    }
    if (JSON.stringify(actual) === JSON.stringify(probed)) return actual
    const written = typeof actual === 'string' && typeof probed === 'string' ? withReferences(actual, probed, markers, result.variables) : undefined
    if (written === undefined) result.remarks.push(`The config works out ${keys.slice(0, 2).join('.')} from its variables or from the time. This file holds what it gives now.`)
    return written ?? actual
  }
  result.settings = visit(result.settings, probedSettings, [])
  result.remarks = [...new Set(result.remarks)]
  return result
}

module.exports = {
  spy,
  /** @type {(params: unknown, go: import('./types').Go) => void} */
  share(_, go) { go.shared.spy = spy },

  /** @type {(request: Request, go: import('./types').Go) => Promise<Result>} */
  async read(request, go) {
    /** @type {Result['variables']} */
    const variables = { ...request.variables }
    const inShell = new Set(Object.keys(process.env))
    const markers = request.probe && setMarkers(request.probe.variables)
    const year = 366 * 24 * 3600 * 1000
    if (request.keeping) {
      watchVariables(variables)
      stopClock(request.probe ? request.time + year : request.time)
    }
    const t = new go.shared.Translation(request)
    await go.shared.translate(request, t, go)
    if (request.probe && markers) return referToVariables(request.probe, t.settings, markers)
    // A build will not see a variable that the config loaded itself, so its value must stay in the settings, as a default.
    const readsOtherFiles = t.settings.envDir || t.settings.root
    for (const name of Object.keys(variables)) {
      if (!inShell.has(name) && (readsOtherFiles || !(name in request.variables))) variables[name] = null
    }
    const required = Object.keys(Module._cache).filter(file => path.isAbsolute(file) && isProjectFile(file))
    return { settings: t.settings, breaking: [...t.breaking], omitted: [...t.omitted], remarks: [...t.remarks], files: [...t.files, ...required], variables }
  },
}
