// The members of Node's process that browser packages take for granted under webpack 4.
// The name process itself is exported only for a project that webpack 4 built. In any other, code that tests for Node finds none.

const cwd = () => '/'
/** @type {(callback: (...values: unknown[]) => void, ...values: unknown[]) => void} */
const nextTick = (callback, ...values) => void Promise.resolve().then(() => callback(...values))
const platform = 'browser'
const version = ''
const versions = {}
/** @type {string[]} */
const argv = []

const ignore = () => {}
/* oxlint-disable no-unused-vars -- globals.go may export these three */
const browserProcess = {
  argv, cwd, nextTick, platform, version, versions, browser: true, env: {}, title: 'browser',
  on: ignore, once: ignore, off: ignore, emit: ignore, addListener: ignore, removeListener: ignore, listeners: () => [], umask: () => 0,
}
/** @type {(callback: (...values: unknown[]) => void, ...values: unknown[]) => unknown} */
const immediate = (callback, ...values) => setTimeout(callback, 0, ...values)
/** @param {number} timer */
const cancel = timer => clearTimeout(timer)

export {
  argv as 'process.argv',
  cwd as 'process.cwd',
  nextTick as 'process.nextTick',
  platform as 'process.platform',
  version as 'process.version',
  versions as 'process.versions',
}
