// Collects all that this process depends on, for replay.go.
'use strict'
const fs = require('fs')
const path = require('path')
const { findings, inPackage, install, isRepeatable, loadedScripts } = require('./spy')

const { readFileSync } = fs // as it is before the spies

/** @type {Record<string, Set<string>>} the paths that were read, by their use */
const read = { digest: new Set(), kind: new Set(), stat: new Set(), listing: new Set(), tree: new Set() }
/** @type {Set<string>} */
const written = new Set()
/** @type {Map<string, string>} what each file held that was read and then written */
const overwritten = new Map()
let ignored = ''
let isInstalled = false

/** @param {string} file */
function stateOf(file) {
  try {
    return readFileSync(file, 'latin1')
  } catch (/** @type {any} */ error) {
    return error.code // which tells a folder from nothing
  }
}

/** @type {(use: import('./spy').Use, file: string) => void} */
function note(use, file) {
  if (ignored && (file + path.sep).startsWith(ignored)) return
  if (use !== 'write') return void read[use].add(file)
  if (written.has(file)) return
  written.add(file)
  // Tools keep their caches among the packages, and plugins write declarations for editors only.
  if (inPackage(file) || file.endsWith('.d.ts')) return
  findings.watching = false
  const state = stateOf(file)
  findings.watching = true
  const wasSeen = [read.digest, read.kind, read.stat].some(files => files.has(file)) || state === 'ENOENT' && read.listing.has(path.dirname(file))
  if (wasSeen) overwritten.set(file, state)
}

module.exports = {
  start() {
    if (!isInstalled) install(note)
    isInstalled = true
    findings.watching = true
  },

  /** @param {string} dir */
  ignore(dir) { ignored = dir + path.sep },

  finish() {
    findings.watching = false
    read.stat.add(process.execPath)
    for (const file of loadedScripts()) read.digest.add(file)
    // The next run would find something else there than this one did, as with a build number.
    const movedOn = [...overwritten].some(([file, state]) => stateOf(file) !== state)
    return {
      unrepeatable: !isRepeatable() || movedOn, dated: findings.dated, unseen: findings.unseen,
      drawn: [...findings.drawn], written: [...written],
      read: Object.fromEntries(Object.entries(read).map(([rule, files]) => [rule, [...files]])),
    }
  },
}
