// Times <script setup> components from source to script and render functions, on one thread,
// beside vue/compiler-sfc. Neither side compiles the styles, strips types or makes source maps.
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { download, fail, goBuild, median, require, run } from './lib/common.js'
import { componentSource } from './lib/synthetic.js'

const { values: options } = parseArgs({ options: {
  count: { type: 'string', default: '1000' },
  'min-speedup': { type: 'string', default: '0' },
} })

// The reference is timed at its best: warm, and in production mode, which skips its expression checks.
process.env.NODE_ENV = 'production'
const sfc = require('vue/compiler-sfc')
let serial = 0

function referenceAccepts(source) {
  const filename = `C${serial++}.vue` // a new name each time, since it caches by name and content
  try {
    const descriptor = sfc.parse({ source, filename, sourceMap: false })
    const { bindings, lang } = sfc.compileScript(descriptor, { id: 'a1b2c3d4', isProd: true, sourceMap: false })
    return !sfc.compileTemplate({ source: descriptor.template.content, filename, bindings, isTS: lang === 'ts', isProduction: true }).errors.length
  } catch {
    return false
  }
}

const driver = goBuild('./plugin/testdata/drivers/components')
const generated = (from, count) => Array.from({ length: count }, (_, i) => componentSource('script-setup', from + i))
// Each of our passes has a process of its own, warmed on other inputs, so that no cache can answer it.
const ours = sources => JSON.parse(run(driver, [], {
  input: JSON.stringify({ sources, warmUp: generated(1e6, 200) }), env: { ...process.env, GOMAXPROCS: '1' },
}))

function compare(candidates) {
  const { accepted } = ours(candidates)
  const sources = candidates.filter((source, i) => accepted[i] && referenceAccepts(source))
  if (!sources.length) fail('there is no component that both compilers accept')
  const passes = Array.from({ length: 10 }, () => {
    const start = performance.now()
    sources.forEach(referenceAccepts)
    return { reference: performance.now() - start, ours: ours(sources).seconds * 1e3 }
  }).slice(3)
  const [ms, referenceMs] = ['ours', 'reference'].map(side => median(passes.map(pass => pass[side])))
  if (referenceMs / ms < Number(options['min-speedup'])) process.exitCode = 1
  const round = value => Number(value.toFixed(1))
  return { components: candidates.length, 'both accept': sources.length, ms: round(ms), 'Vue ms': round(referenceMs), speedup: round(referenceMs / ms) }
}

// reka-ui is written for Vue 3, so Vue 2 accepts only some of it.
const reka = path.join(download('reka-ui@2.12.0'), 'src')
const real = fs.readdirSync(reka, { recursive: true }).filter(name => name.endsWith('.vue')).sort()
  .map(name => fs.readFileSync(path.join(reka, name), 'utf8')).filter(source => /<script[^>]* setup/.test(source))

console.table({ generated: compare(generated(0, Number(options.count))), 'reka-ui': compare(real) })
