// Times whole components, from text to module and scoped CSS, on one thread, beside Vize.
// Neither strips types or makes source maps.
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { fail, goBuild, median, run } from '../lib/common.js'
import { require } from './reference.js'
import { writeWorkload } from './workload.js'

const { values: options } = parseArgs({ options: { 'min-speedup': { type: 'string', default: '0' } } })
const vize = require('@vizejs/native')
const driver = goBuild('./plugin/testdata/drivers/components')
const { dir } = writeWorkload(1)

// Our process compiles them once to warm up, as Vize has, and then again with nothing remembered.
function compileOurs(paths) {
  const sources = paths.map(file => fs.readFileSync(file, 'utf8'))
  const input = JSON.stringify({ vue3: true, paths, sources, warmUp: sources })
  return JSON.parse(run(driver, [], { input, env: { ...process.env, GOMAXPROCS: '1' } }))
}

// The driver has no resolver for packages, so it refuses a component whose props need the types of one.
const all = JSON.parse(fs.readFileSync(path.join(dir, 'components.json')))
const { accepted } = compileOurs(all)
const paths = all.filter((_, i) => accepted[i])
if (paths.length < 0.9 * all.length) fail(`only ${paths.length} of ${all.length} components compile`)
const sources = paths.map(file => fs.readFileSync(file, 'utf8'))

function timeVize() {
  const start = performance.now()
  sources.forEach((source, i) => vize.compileSfc(source, { filename: paths[i], isProd: true, inlineTemplate: true }))
  return performance.now() - start
}

const passes = Array.from({ length: 7 }, () => ({ ours: compileOurs(paths).seconds * 1e3, vize: timeVize() }))
const [ours, theirs] = ['ours', 'vize'].map(side => median(passes.map(pass => pass[side])))
console.log(`${paths.length} of ${all.length} components: ${Math.round(ours)} ms, and ${Math.round(theirs)} ms with Vize: ${(theirs / ours).toFixed(2)}x its speed`)
if (theirs / ours < Number(options['min-speedup'])) process.exitCode = 1
