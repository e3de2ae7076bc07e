// Watches what the code in this process learns of the machine, and what it does there.
'use strict'
const childProcess = require('child_process')
const crypto = require('crypto')
const fs = require('fs')
const path = require('path')
const { fileURLToPath } = require('url')

const findings = {
  /** Nothing is noted unless this is set. */
  watching: false,
  /** The code has done something that no file stands for, or whose result differs from run to run. */
  unrepeatable: false,
  /** A package has asked what day it is. */
  dated: false,
  /** An addon or a thread of a package may have read files unseen. */
  unseen: false,
  /**
   * Spellings of the times and the random values that packages have drawn. Most serve timers and temporary names,
   * so they count only if a result holds one.
   * @type {Set<string>}
   */
  drawn: new Set(),
  /**
   * The spellings of each random value that may have gone anywhere. One that turns out to name a temporary file is taken out.
   * @type {string[][]}
   */
  unexplained: [],
}

const decline = () => { findings.unrepeatable = true }
const declineIf = (/** @type {unknown} */ condition) => { findings.unrepeatable ||= Boolean(condition) }
const isRepeatable = () => !findings.unrepeatable && findings.unexplained.length === 0

/** @param {string} file a path or a URL */
const inPackage = file => /[\\/]node_modules[\\/]/.test(file) && !file.includes('.timestamp-') // which is Vite's copy of its config

/** The programs, addons and random names of these packages leave no mark on a result, beyond that of their input. */
const bundlers = /[\\/]node_modules[\\/]@?(vite|rolldown|rollup|esbuild|webpack|postcss|jiti)[\\/](?!.*node_modules)/

/** Returns the files of the functions that are running, from the innermost. Of Node's own it has only its loaders and its libraries. */
function callers() {
  const { prepareStackTrace, stackTraceLimit } = Error
  Error.prepareStackTrace = (_, sites) => sites
  Error.stackTraceLimit = 20
  const sites = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack))
  Object.assign(Error, { prepareStackTrace, stackTraceLimit })
  return sites.map(site => site.getFileName() ?? '').filter(file => /^(?!$|\[eval]|node:(?!internal\/(modules|deps)))/.test(file))
}

/** @param {string} [file] */
const isProjectFile = (file = callers()[0]) => Boolean(file) && !file.startsWith('node:') && !inPackage(file)

const isCalledByBundler = () => bundlers.test(callers()[0])

/**
 * Has see called after each call of some methods, and of their Sync forms. That includes a call that throws.
 * @param {any[]} objects
 * @param {string} names
 * @param {(args: any[], result: any, self: any) => void} see
 * @param {(args: any[]) => void} [before]
 */
function spy(objects, names, see, before) {
  /** @type {(run: () => any, args: any[], self?: any) => any} */
  const around = (run, args, self) => {
    if (!findings.watching) return run()
    before?.(args)
    let result
    try {
      result = run()
      return result
    } finally {
      see(args, result, self)
    }
  }
  /** @type {ProxyHandler<any>} */
  const handler = {
    apply: (target, self, args) => around(() => Reflect.apply(target, self, args), args, self),
    construct: (target, args, subclass) => around(() => Reflect.construct(target, args, subclass), args),
  }
  for (const object of objects) {
    for (const name of names.split(' ').flatMap(name => [name, `${name}Sync`])) {
      if (object[name]) object[name] = new Proxy(object[name], handler)
    }
  }
}

/** @typedef {'digest' | 'kind' | 'stat' | 'listing' | 'tree' | 'write'} Use */

/** @param {(use: Use, file: string) => void} note is called before the file is touched */
function watchFiles(note) {
  /** @type {(names: string, usesOf: (args: any[]) => [Use, any][]) => void} */
  const on = (names, usesOf) => spy([fs, fs.promises], names, () => {}, args => {
    for (const [use, given] of usesOf(args)) {
      const file = given instanceof URL ? fileURLToPath(given) : Buffer.isBuffer(given) ? String(given) : given
      if (typeof file !== 'string' || /^\/(proc|sys|dev)\//.test(file)) continue
      if (use === 'write') findings.unexplained = findings.unexplained.filter(spellings => !spellings.some(text => file.includes(text)))
      note(use, path.resolve(file))
    }
  })
  /** @type {(file: any, flags: unknown) => [Use, any][]} */
  const opening = (file, flags) => {
    if (typeof flags !== 'string' || /^rs?$/.test(flags)) return [['digest', file]]
    return flags.startsWith('w') ? [['write', file]] : [['digest', file], ['write', file]]
  }
  on('readFile createReadStream', ([file]) => [['digest', file]])
  on('stat lstat realpath readlink', ([file]) => [['stat', file]])
  on('exists access', ([file]) => [['kind', file]])
  on('readdir opendir', ([dir, options]) => [[options?.recursive ? 'tree' : 'listing', dir]])
  on('open', ([file, flags]) => opening(file, flags))
  on('writeFile', ([file, , options]) => opening(file, options?.flag ?? 'w'))
  on('createWriteStream', ([file, options]) => opening(file, options?.flags ?? 'w'))
  on('appendFile truncate', ([file]) => opening(file, 'a'))
  on('mkdir rm rmdir unlink', ([file]) => [['write', file]])
  on('copyFile link symlink', ([from, to]) => [['digest', from], ['write', to]])
  on('cp', ([from, to]) => [['tree', from], ['write', to], ['tree', to]])
  on('rename', ([from, to]) => [['digest', from], ['write', from], ['write', to]])
  // Node's own search is unseen, and a new file can take a request from the one that it has found.
  spy([require('module')], '_resolveFilename', ([request, parent]) => {
    if (!request.startsWith('.') || !isProjectFile(parent?.filename ?? '')) return
    const target = path.resolve(path.dirname(parent.filename), request)
    for (const ending of ['', '.js', '.json', '/package.json', '/index.js', '/index.json']) note('kind', path.normalize(target + ending))
  })
}

function watchPrograms() {
  /** @param {string} command */
  const run = command => {
    // The loaders of addons ask which C library there is.
    if (!isCalledByBundler() && !/^(\S+ -c )?(which |command -v )?(ldd|getconf)\b/.test(command)) decline()
  }
  spy([childProcess.ChildProcess.prototype], 'spawn', ([options]) => run(options.args.join(' ')))
  spy([childProcess], 'spawnSync execSync execFileSync', ([command]) => run(command))
  spy([require('net').Socket.prototype], 'connect', args => {
    // tsx looks for a parent of its own at a local socket.
    const socket = args.flat()[0]?.path
    if (!socket || fs.existsSync(socket)) decline()
  })
  spy([process], 'dlopen', ([, file]) => { findings.unseen ||= !bundlers.test(file) })
  spy([require('worker_threads')], 'Worker', () => {
    if (isProjectFile()) decline()
    findings.unseen ||= !isCalledByBundler()
  })
}

function watchClock() {
  const { now } = Date
  const { getTime } = Date.prototype
  const readClock = () => {
    if (isProjectFile()) decline()
    const time = now()
    findings.drawn.add(String(time).slice(0, 10)).add(time.toString(16).slice(0, 8)).add(time.toString(36).slice(0, 6))
  }
  spy([Date], 'now', readClock)
  spy([globalThis], 'Date', (args, date) => {
    declineIf(typeof date === 'string')
    if (args.length === 0) readClock()
  })
  // oxlint-disable-next-line no-extend-native
  Date.prototype.constructor = Date

  // A time that has been put into words cannot be found in a result.
  const isRecent = (/** @type {Date} */ date) => date instanceof Date && Math.abs(getTime.call(date) - now()) < 24 * 3600 * 1000
  const ofDay = 'getFullYear getUTCFullYear getMonth getUTCMonth getDate getUTCDate toDateString toLocaleDateString'
  const ofTime = 'getHours getUTCHours getMinutes getSeconds toISOString toUTCString toString toTimeString toLocaleString toLocaleTimeString'
  spy([Date.prototype], ofDay, (_, __, date) => { findings.dated ||= isRecent(date) })
  spy([Date.prototype], ofTime, (_, __, date) => declineIf(isRecent(date)))
  spy([Intl], 'DateTimeFormat', () => declineIf(!isCalledByBundler()))
  spy([crypto.Hash.prototype], 'update', ([data]) => declineIf(typeof data === 'string' && data.length < 200 && holdsDrawn(data)))
}

function watchChance() {
  /** @type {(args: any[], value: any) => void} */
  const draw = (_, value) => {
    const stack = callers().filter(file => !file.includes('nanoid'))
    if (findings.unrepeatable || bundlers.test(stack[0])) return
    const bytes = ArrayBuffer.isView(value) && Buffer.from(value.buffer, value.byteOffset, value.byteLength)
    const spellings = bytes ? [bytes.toString('hex').slice(0, 8), bytes.toString('base64').slice(0, 6)]
      : [[10, 12], [16, 10], [36, 8]].map(([base, end]) => value?.toString(base).slice(2, end) ?? '')
    // As they load, many packages make a name that no text will have.
    const isLoading = stack.find(file => !inPackage(file))?.startsWith('node:')
    if (!isLoading) findings.unexplained.push(spellings)
    if (findings.unexplained.length > 100 || spellings.some(text => text.length < 6)) decline()
    for (const text of spellings) findings.drawn.add(text)
  }
  spy([Math], 'random', draw)
  spy([crypto], 'randomUUID randomBytes randomInt randomFill', draw)
  spy([Object.getPrototypeOf(crypto.webcrypto)], 'randomUUID getRandomValues', draw)
}

/** @param {string} text */
const holdsDrawn = text => [...findings.drawn].some(spelling => text.includes(spelling))

/**
 * Puts the spies in place. Call it once, before the code to watch is loaded.
 * @param {(use: Use, file: string) => void} note
 */
function install(note) {
  watchFiles(note)
  watchPrograms()
  watchClock()
  watchChance()
  require('module').syncBuiltinESMExports()
}

/** Returns the files of the loaded scripts that the spies may not have seen being read. */
function loadedScripts() {
  const scripts = Object.keys(require.cache)
  // These versions read ES modules through fs. In any other only the debugger knows them, and asking takes a tenth of a second.
  if (/^v2[024]\./.test(process.version)) return scripts
  try {
    const session = new (require('inspector').Session)()
    session.connect()
    session.on('Debugger.scriptParsed', ({ params: { url } }) => url.startsWith('file:') && scripts.push(fileURLToPath(url)))
    session.post('Debugger.enable')
    session.disconnect()
  } catch {
    decline() // this Node was built without it
  }
  return scripts
}

module.exports = { findings, install, spy, decline, isRepeatable, holdsDrawn, inPackage, isCalledByBundler, isProjectFile, loadedScripts }
