// Records what PostCSS plugins learn of the machine, so that their results can be kept on disk.
//
// A plugin may remember what it read for an earlier task. So whatever a task reads counts for all
// later ones as well, unless the task reports it as a dependency of its own.
'use strict'
const os = require('os')
const path = require('path')
const { decline, findings, holdsDrawn, inPackage, install, isRepeatable, loadedScripts, spy } = require('../../replay/js/spy')

/** @typedef {import('./types').Query} Query */

/** @type {Map<string, Query> | null} the reads of the task that is running */
let reads = null
/** The reads that Go has been told count for all tasks. */
const told = new Set()

/** @type {(r: Query['r'], n: string) => void} */
const record = (r, n) => void reads?.set(`${r} ${n}`, { r, n })

/** @param {string} dir */
function* ancestors(dir) {
  for (let last; dir !== last; last = dir, dir = path.dirname(dir)) yield dir
}

/** @type {(use: import('../../replay/js/spy').Use, file: string) => void} */
function note(use, file) {
  // Tools keep their own caches in these two places.
  const isToolCache = inPackage(file) || file.startsWith(os.tmpdir()) && !file.startsWith(process.cwd())
  if (use === 'digest' || use === 'listing') record(use, file)
  else if (use === 'kind' || use === 'stat') record('kind', file)
  else if (use === 'tree' || !isToolCache) decline() // a result from the cache would not write the file
}

function startWatching() {
  spy([require('worker_threads')], 'Worker', decline)
  install(note)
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
  // Node's search for a package cannot be seen, but each package manager notes what it has installed.
  for (const dir of ancestors(process.cwd())) {
    for (const name of ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml']) {
      record('digest', path.join(dir, 'node_modules', name))
    }
  }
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
  const all = new Map()
  reads = all
  if (configs.size === 0) startWatching()
  findings.watching = true
  const result = await run().finally(() => {
    reads = null
    findings.watching = false
  })
  const scripts = configs.has(task.options.config) ? [] : loadedScripts()
  configs.add(task.options.config)

  const files = new Set([task.path, ...result.files ?? []])
  const own = nativeReads(result.files ?? [])
  if (findings.dated) own.push({ r: 'day', n: '' })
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
  return { ...result, reads: own, private: !isRepeatable() || holdsDrawn(result.code ?? '') }
}
