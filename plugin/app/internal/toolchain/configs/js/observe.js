// Runs a config while watching what it reads: its variables and the time.
'use strict'
const path = require('path')
const { isProjectFile } = require('../../../../../internal/replay/js/spy')
const { Translation } = require('./settings')

/** @typedef {import('./types').Request} Request */
/** @typedef {import('./types').Result} Result */

/** The file that translates the config of each tool. */
const translators = { vite: './vite', 'vue-cli': './webpack', webpack: './webpack', '': './esbuild' }

/**
 * Collects the variables that the project's own files read.
 * @param {Result['variables']} variables
 */
function watchVariables(variables) {
  let copied = new Set() // a config that copies all of them does not mean each
  process.env = new Proxy(process.env, {
    ownKeys(target) {
      if (isProjectFile()) copied = new Set(Reflect.ownKeys(target))
      return Reflect.ownKeys(target)
    },
    get(target, name) {
      const value = Reflect.get(target, name)
      const isNamed = !copied.delete(name) && typeof name === 'string' && typeof value !== 'function'
      if (isNamed && isProjectFile()) variables[name] = value ?? null
      return value
    },
    set: (target, name, value) => Reflect.set(target, name, value),
  })
}

/** @param {number} time */
function stopClock(time) {
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, self) => Reflect.construct(target, args.length === 0 && isProjectFile() ? [time] : args, self),
    get: (target, key) => key === 'now' ? () => isProjectFile() ? time : target.now() : Reflect.get(target, key),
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
    const t = new Translation(request)
    await require(translators[request.tool]).translate(request, t, go)
    if (request.probe && markers) return referToVariables(request.probe, t.settings, markers)
    // A build will not see a variable that the config loaded itself, so its value must stay in the settings, as a default.
    const readsOtherFiles = t.settings.envDir || t.settings.root
    for (const name of Object.keys(variables)) {
      if (!inShell.has(name) && (readsOtherFiles || !(name in request.variables))) variables[name] = null
    }
    const required = Object.keys(require.cache).filter(file => path.isAbsolute(file) && isProjectFile(file))
    return {
      settings: t.settings, breaking: [...t.breaking], omitted: [...t.omitted], remarks: [...t.remarks],
      files: [...t.files, ...required], outDir: path.resolve(t.root, t.settings.outDir ?? 'dist'), isHosted: Boolean(t.settings.plugins?.config), variables,
    }
  },
}
