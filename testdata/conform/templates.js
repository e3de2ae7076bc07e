// compiler.Compile beside vue-template-compiler: the same code, the same refusals, and the speed.
import { parseArgs } from 'node:util'
import { corpus, firstDifference, goBuild, here, isHTML, median, require, run, Tally, withoutAllowedDifferences } from './lib/common.js'
import { generate } from './lib/generate.js'

const { values: options } = parseArgs({ options: {
  seed: { type: 'string', default: '1' },
  count: { type: 'string', default: '3000' },
  show: { type: 'string', default: '10' },
  'min-speedup': { type: 'string', default: '0' },
} })
const reference = require('vue-template-compiler')

const real = corpus('.vue')
  .map(({ name, source }) => ({ name, block: reference.parseComponent(source).template }))
  .filter(({ block }) => isHTML(block))
  .map(({ name, block }) => ({ name, template: block.content }))
const inputs = [...real, ...generate(Number(options.seed), Number(options.count))]

function runDriver() {
  const driver = goBuild('./testdata/conform/drivers/templates')
  const drive = (args, input) => JSON.parse(run(driver, args, { input: JSON.stringify(input), env: { ...process.env, GOMAXPROCS: '1' } }))
  const texts = list => list.map(({ template }) => template)
  // Each timed pass has a process of its own, warmed on other inputs, so that no cache can answer it.
  const passes = Array.from({ length: 11 }, () => drive(['-time'], { templates: texts(real), warmUp: texts(generate(0, 1000)) }))
  return { ...drive([], { templates: texts(inputs) }), passes }
}
const ours = runDriver()

const comparable = (code, template) => withoutAllowedDifferences(code.join('\n'), template)

const tally = new Tally(options.show)
inputs.forEach(({ name, template }, i) => {
  let problem
  for (const mode of ['default', 'condense']) {
    const want = reference.compile(template, mode === 'condense' ? { whitespace: mode } : {})
    const got = ours[mode][i]
    if (want.errors.length) problem ??= got.Failed ? undefined : `accepted, but Vue reports: ${want.errors[0].split('\n')[0]}`
    else if (got.Failed) problem ??= 'refused, but Vue accepts it'
    else {
      const [a, b] = [comparable([want.render, ...want.staticRenderFns], template), comparable(got.Code, template)]
      if (a !== b) problem ??= `whitespace ${mode}\n  ${firstDifference(a, b)}`
    }
  }
  if (i < real.length) tally.add('real', name, problem)
  else tally.add('generated', `${name} ${JSON.stringify(template)}`, problem)
})

// The reference is timed at its best: warm, and in production mode, which skips its expression checks.
const timing = `
  const { compile } = require('vue-template-compiler'), templates = JSON.parse(require('fs').readFileSync(0, 'utf8'))
  console.log(JSON.stringify(Array.from({ length: 15 }, () => {
    const start = performance.now()
    for (const template of templates) compile(template)
    return (performance.now() - start) / 1000
  })))`
const theirs = JSON.parse(run('node', ['--input-type=commonjs', '-e', timing], {
  cwd: here, input: JSON.stringify(real.map(({ template }) => template)), env: { ...process.env, NODE_ENV: 'production' },
})).slice(-11)
const megabytes = real.reduce((sum, { template }) => sum + Buffer.byteLength(template), 0) / 1e6
const speedup = median(theirs) / median(ours.passes)
tally.finish(`; one thread ${(megabytes / median(ours.passes)).toFixed(1)} MB/s, Vue ${(megabytes / median(theirs)).toFixed(1)} MB/s: ${speedup.toFixed(1)}x`)
if (speedup < Number(options['min-speedup'])) process.exitCode = 1
