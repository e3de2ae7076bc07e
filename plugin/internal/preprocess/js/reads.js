// Records what PostCSS plugins learn of the machine, so that their results can be kept on disk.
//
// A plugin may remember what it read for an earlier task. So whatever a task reads counts for all
// later ones as well, unless the task reports it as a dependency of its own.
'use strict'
const fs = require('fs')
const os = require('os')
const path = require('path')
const { fileURLToPath } = require('url')

/** @typedef {import('./types').Query} Query */

/** @type {Map<string, Query> | null} the reads of the task that is running */
let reads = null
/** The reads that Go has been told count for all tasks. */
const told = new Set()
/** Set once a plugin has done something that no read stands for. */
let unknowable = false

/** @type {(r: Query['r'], n: string) => void} */
const record = (r, n) => void reads?.set(`${r} ${n}`, { r, n })

/** @param {string} file */
const inPackage = file => file.includes(`${path.sep}node_modules${path.sep}`)

/** @param {string} dir */
function* ancestors(dir) {
  for (let last; dir !== last; last = dir, dir = path.dirname(dir)) yield dir
}

/**
 * Calls see with the arguments of some methods, and of their Sync forms, while a task runs.
 * @param {any[]} objects
 * @param {string} names
 * @param {(first: any) => void} see
 */
function spy(objects, names, see) {
  const handler = {
    /** @type {(target: Function, self: any, args: any[]) => any} */
    apply(target, self, args) {
      if (reads) see(args[0])
      return Reflect.apply(target, self, args)
    },
    /** @type {(target: Function, args: any[], subclass: Function) => object} */
    construct(target, args, subclass) {
      if (reads) see(args[0])
      return Reflect.construct(target, args, subclass)
    },
  }
  for (const object of objects) {
    for (const name of names.split(' ').flatMap(name => [name, `${name}Sync`])) {
      if (object[name]) object[name] = new Proxy(object[name], handler)
    }
  }
}

/** @type {(see: (file: string) => void) => (file: any) => void} */
const onPath = see => file => {
  const name = file instanceof URL ? fileURLToPath(file) : Buffer.isBuffer(file) ? String(file) : file
  if (typeof name === 'string' && !/^\/(proc|sys|dev)\//.test(name)) see(path.resolve(name))
}

function install() {
  const files = [fs, fs.promises]
  spy(files, 'readFile open createReadStream', onPath(file => record('digest', file)))
  spy(files, 'stat lstat exists access', onPath(file => record('kind', file)))
  spy(files, 'readdir opendir', onPath(dir => record('listing', dir)))
  // A result from the cache would not write the file. Tools keep their own caches in these two places.
  spy(files, 'writeFile appendFile copyFile createWriteStream', onPath(file => {
    const isToolCache = inPackage(file) || file.startsWith(os.tmpdir()) && !file.startsWith(process.cwd())
    unknowable ||= !isToolCache
  }))
  const giveUp = () => { unknowable = true }
  spy([require('child_process')], 'spawn exec execFile fork', giveUp)
  spy([require('net').Socket.prototype], 'connect', giveUp)
  spy([require('worker_threads')], 'Worker', giveUp)
  spy([globalThis], 'fetch', giveUp)
  process.env = new Proxy(process.env, {
    get(env, name) {
      if (typeof name === 'string') record('env', name)
      return Reflect.get(env, name)
    },
    has(env, name) {
      if (typeof name === 'string') record('env', name)
      return name in env
    },
    set: (env, name, value) => Reflect.set(env, name, value),
    ownKeys(env) {
      record('env', '')
      return Reflect.ownKeys(env)
    },
  })
  require('module').syncBuiltinESMExports()
  // Node's search for a package cannot be seen, but each package manager notes what it has installed.
  for (const dir of ancestors(process.cwd())) {
    for (const name of ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml']) {
      record('digest', path.join(dir, 'node_modules', name))
    }
  }
}

/** Returns the files of all loaded scripts. Only the debugger knows those that are ES modules. */
function loadedScripts() {
  const scripts = Object.keys(require.cache)
  try {
    const session = new (require('inspector').Session)()
    session.connect()
    session.on('Debugger.scriptParsed', ({ params: { url } }) => url.startsWith('file:') && scripts.push(fileURLToPath(url)))
    session.post('Debugger.enable')
    session.disconnect()
  } catch {
    unknowable = true // this Node was built without it
  }
  return scripts
}

/**
 * Reports whether a read is covered by what a task has reported.
 * @param {Query} read
 * @param {Set<string>} files
 * @param {{dir: string, pattern: string}[]} globs
 */
function isReported({ r, n }, files, globs) {
  if (r === 'env' || inPackage(n)) return false
  const extension = path.extname(n).slice(1)
  return files.has(n) || globs.some(({ dir, pattern }) =>
    `${n}${path.sep}`.startsWith(`${dir}${path.sep}`) && (r === 'listing' || extension && pattern.includes(extension)))
}

/**
 * Returns what a scanner in native code, such as Tailwind 4's, may have read besides the files that it reports:
 * their folders, in which it would find a new one, and the rules for what to skip.
 * @param {string[]} files
 * @returns {Query[]}
 */
function nativeReads(files) {
  const scanned = files.filter(file => !inPackage(file) && !file.endsWith('.css'))
  if (!scanned.length || !Object.keys(require.cache).some(file => file.endsWith('.node'))) return []
  const folders = new Set([process.cwd(), ...scanned.map(file => path.dirname(file))])
  const above = [...folders].flatMap(dir => [...ancestors(dir)])
  return [
    ...[...folders].map(n => /** @type {Query} */ ({ r: 'listing', n })),
    ...[...new Set(above)].map(dir => /** @type {Query} */ ({ r: 'digest', n: path.join(dir, '.gitignore') })),
  ]
}

const configs = new Set()

/**
 * Runs a PostCSS task, and adds what it has read to its result.
 * @param {import('./types').Task} task
 * @param {import('../../node/types').Go} go
 * @param {() => Promise<import('./types').Result>} run
 */
module.exports = async (task, go, run) => {
  const all = reads = new Map()
  if (configs.size === 0) install()
  const result = await run().finally(() => { reads = null })
  const scripts = configs.has(task.options.config) ? [] : loadedScripts()
  configs.add(task.options.config)

  // The clock is not watched, as tools use it for their own caches.
  const impure = /\b(Date|random)\b/
  unknowable ||= scripts.some(file => !inPackage(file) && fs.existsSync(file) && impure.test(fs.readFileSync(file, 'utf8')))

  const files = new Set([task.path, ...result.files ?? []])
  const own = nativeReads(result.files ?? [])
  /** @type {Query[]} */
  const shared = scripts.map(n => ({ r: 'digest', n }))
  for (const [key, read] of all) {
    if (!isReported(read, files, result.globs ?? [])) {
      if (!told.has(key)) shared.push(read)
      told.add(key)
    } else if (read.r !== 'kind') {
      own.push(read)
    } else if (read.n !== task.path) {
      own.push({ r: 'digest', n: read.n }) // a plugin that has the content asks only whether it has changed
    }
  }
  // Results can reach Go in any order, so this cannot wait to be part of one.
  if (shared.length) go.callSync('read', shared)
  return { ...result, reads: own, private: unknowable }
}
