// The members of Node's process that browser packages take for granted under webpack 4.
// The name process itself stays undefined, so that code which tests for Node finds none.

const cwd = () => '/'
/** @type {(callback: (...values: unknown[]) => void, ...values: unknown[]) => void} */
const nextTick = (callback, ...values) => void Promise.resolve().then(() => callback(...values))
const platform = 'browser'
const version = ''
const versions = {}
/** @type {string[]} */
const argv = []

export {
  argv as 'process.argv',
  cwd as 'process.cwd',
  nextTick as 'process.nextTick',
  platform as 'process.platform',
  version as 'process.version',
  versions as 'process.versions',
}
