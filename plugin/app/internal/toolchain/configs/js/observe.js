// Runs a config. For settings that will be kept in a file, it runs it again in an altered world, to see which of them follow that.
'use strict'
const childProcess = /** @type {any} */ (require('child_process'))
const fs = require('fs')
const path = require('path')
const { isCalledByBundler, isProjectFile } = require('../../../../../internal/replay/js/spy')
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

/** Moves the clock on, so that each part of a date changes. */
function alterClock() {
  const { now } = Date
  const later = () => now() + (((400 * 24 + 1) * 60 + 1) * 60 + 1) * 1000
  Date.now = later
  globalThis.Date = new Proxy(Date, {
    apply: target => new target(later()).toString(),
    construct: (target, args, self) => Reflect.construct(target, args.length === 0 ? [later()] : args, self),
  })
}

/** Changes what programs print, and what the project's own code reads from files, but not its form. */
function alterTexts() {
  const successors = '1234567891abcdefghijklmnopqrstuvwxyza'
  /** @type {(data: any, characters: RegExp) => any} */
  const shift = (data, characters) => {
    if (Buffer.isBuffer(data)) return Buffer.from(shift(data.toString('latin1'), characters), 'latin1')
    return typeof data === 'string' ? data.replace(characters, c => successors[successors.indexOf(c) + 1]) : data
  }
  // The config may go on to use a path, or the keys of JSON.
  const alterOutput = (/** @type {any} */ data) => path.isAbsolute(String(data)) ? data : shift(data, /^[{[]/.test(data) ? /\d/g : /[\da-z]/g)
  /** @type {(object: any, name: string, alter: (result: any, args: any[], self: any) => any) => void} */
  const wrap = (object, name, alter) => {
    object[name] = new Proxy(object[name], {
      apply(target, self, args) {
        const result = Reflect.apply(target, self, args)
        return isCalledByBundler() ? result : alter(result, args, self)
      },
    })
  }
  wrap(childProcess, 'execSync', alterOutput)
  wrap(childProcess, 'execFileSync', alterOutput)
  wrap(childProcess, 'spawnSync', result => ({ ...result, stdout: alterOutput(result.stdout) }))
  wrap(childProcess.ChildProcess.prototype, 'spawn', (result, _, { stdout }) => {
    const push = stdout?.push.bind(stdout)
    if (push) stdout.push = (/** @type {any} */ data) => push(alterOutput(data))
    return result
  })
  wrap(fs, 'readFileSync', (data, [file]) => isProjectFile() && !/package\.json$|\.[cm]?[jt]s$/.test(file) ? shift(data, /\d/g) : data)
  require('module').syncBuiltinESMExports()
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
 * Compares the result of a run with that of the altered one, and rewrites the former.
 * @param {Result} result
 * @param {any} probedSettings
 * @param {Record<string, string>} markers
 */
function referToSources(result, probedSettings, markers) {
  const version = process.env.npm_package_version?.replace(/[^\w]/g, '\\$&')
  const ownVersion = version && new RegExp(`(?<![\\d.^~])${version}(?!\\.?\\d)`, 'g')
  /** @type {(actual: any, probed: any, keys: string[]) => any} */
  const visit = (actual, probed, keys) => {
    if (Object(probed) === probed && !Array.isArray(probed) && (actual === undefined || Object(actual) === actual)) {
      const visited = Object.keys({ ...actual, ...probed }).map(key => [key, visit(actual?.[key], probed[key], [...keys, key])])
      return actual && Object.fromEntries(visited)
    }
    if (JSON.stringify(actual) === JSON.stringify(probed)) {
      const mayShowVersion = ownVersion && typeof actual === 'string' && !['alias', 'devServer', 'externals'].includes(keys[0])
      return mayShowVersion ? actual.replace(ownVersion, '${env:npm_package_version}') : actual
    }
    const written = typeof actual === 'string' && typeof probed === 'string' ? withReferences(actual, probed, markers, result.variables) : undefined
    if (written !== undefined || keys[0] === 'unsupported') return written ?? actual
    // What only the development server uses is no reason for each build to run the config.
    const staysFresh = typeof (actual ?? probed) === 'string' && keys[0] !== 'devServer' || keys[0] === 'html'
    const outcome = staysFresh ? 'So each build runs it for that value. To do without it, write ${env:NAME} there.' : 'This file holds what it gives now.'
    result.remarks.push(`The config works out ${keys.slice(0, 2).join('.')} from its variables, the time, a program or a file. ${outcome}`)
    return staysFresh ? '${config}' : actual
  }
  result.settings = visit(result.settings, probedSettings, [])
  result.remarks = [...new Set(result.remarks)]
  return result
}

module.exports = {
  /** @type {(request: Request) => Promise<Result>} */
  async read(request) {
    /** @type {Result['variables']} */
    const variables = { ...request.variables }
    const inShell = new Set(Object.keys(process.env))
    const markers = request.probe && setMarkers(request.probe.variables)
    if (request.keeping) watchVariables(variables)
    if (request.probe) alterClock()
    if (request.probe && request.altersTexts) alterTexts()
    const t = new Translation(request)
    await require(translators[request.tool]).translate(request, t)
    if (request.probe && markers) return referToSources(request.probe, t.settings, markers)
    // A build will not see a variable that the config loaded itself, so its value must stay in the settings, as a default.
    const readsOtherFiles = t.settings.envDir || t.settings.root
    for (const name of Object.keys(variables)) {
      if (!inShell.has(name) && (readsOtherFiles || !(name in request.variables))) variables[name] = null
    }
    const required = Object.keys(require.cache).filter(file => path.isAbsolute(file) && isProjectFile(file))
    return {
      settings: t.settings, omitted: [...t.omitted], remarks: [...t.remarks],
      files: [...t.files, ...required], outDir: path.resolve(t.root, t.settings.outDir ?? 'dist'), isHosted: Boolean(t.settings.plugins?.config), variables,
    }
  },
}
