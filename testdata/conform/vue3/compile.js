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
const paths = JSON.parse(fs.readFileSync(path.join(dir, 'components.json')))
const sources = paths.map(file => fs.readFileSync(file, 'utf8'))

// Our process compiles them once to warm up, as Vize has, and then again with nothing remembered.
function timeOurs() {
  const input = JSON.stringify({ vue3: true, paths, sources, warmUp: sources })
  const { seconds, accepted } = JSON.parse(run(driver, [], { input, env: { ...process.env, GOMAXPROCS: '1' } }))
  if (accepted.includes(false)) fail(`${paths[accepted.indexOf(false)]} does not compile`)
  return seconds * 1e3
}

function timeVize() {
  const start = performance.now()
  sources.forEach((source, i) => vize.compileSfc(source, { filename: paths[i], isProd: true, inlineTemplate: true }))
  return performance.now() - start
}

const passes = Array.from({ length: 7 }, () => ({ ours: timeOurs(), vize: timeVize() }))
const [ours, theirs] = ['ours', 'vize'].map(side => median(passes.map(pass => pass[side])))
console.log(`${paths.length} components: ${Math.round(ours)} ms, and ${Math.round(theirs)} ms with Vize: ${(theirs / ours).toFixed(2)}x its speed`)
if (theirs / ours < Number(options['min-speedup'])) process.exitCode = 1
