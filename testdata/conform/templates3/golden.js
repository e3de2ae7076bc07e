// Records what Vue 3 makes of compiler/vue3/testdata/templates.txtar, in the mode that is its argument. `make golden` runs it.
import fs from 'node:fs'
import { compile, loadVue } from './reference.js'

const mode = process.argv[2]
const sfc = loadVue(mode === 'development')
const inTestdata = name => new URL(`../../../compiler/vue3/testdata/${name}`, import.meta.url)
const variants = Object.entries(JSON.parse(fs.readFileSync(inTestdata('variants.json'), 'utf8')))
const [, ...parts] = fs.readFileSync(inTestdata('templates.txtar'), 'utf8').split(/^-- (.+) --\n/m)

let golden = 'Written by "make golden" from Vue\'s compiler. Do not edit.\n'
for (let i = 0; i < parts.length; i += 2) {
  for (const [variant, options] of variants) {
    if (Boolean(options.Development) === (mode === 'development')) golden += `-- ${parts[i]}: ${variant} --\n${compile(sfc, parts[i + 1], options).trim()}\n`
  }
}
fs.writeFileSync(inTestdata(`${mode}.golden`), golden)
