// vue3.Compile beside vue/compiler-sfc 3: the same syntax tree, and the same refusals.
// Further arguments are folders, whose .vue files are compared too.
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { firstDifference, goBuild, isHTML, run, Tally } from './lib/common.js'
import { generate } from './templates3/generate.js'
import { compile, kinds, loadVue, syntaxOf } from './templates3/reference.js'

const { values: flags, positionals: folders } = parseArgs({ allowPositionals: true, options: {
  seed: { type: 'string', default: '1' },
  count: { type: 'string', default: '2000' },
  show: { type: 'string', default: '10' },
  development: { type: 'boolean', default: false },
} })
const sfc = loadVue(flags.development)

function bindingsOf(descriptor) {
  try {
    const { __propsAliases: PropKeys, __isScriptSetup: _, ...bindings } = sfc.compileScript(descriptor, { id: 'none', sourceMap: false }).bindings
    return { PropKeys, Bindings: Object.fromEntries(Object.entries(bindings).map(([name, kind]) => [name, kinds.indexOf(kind)])) }
  } catch {
    return {} // it has no script, or needs types from packages that are not there
  }
}

function realTemplates(file) {
  const { descriptor, errors } = sfc.parse(fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n'), { filename: file, sourceMap: false })
  if (errors.length || !isHTML(descriptor.template)) return []
  const script = descriptor.scriptSetup ?? descriptor.script
  const ScriptSetup = Boolean(descriptor.scriptSetup)
  const options = {
    ...bindingsOf(descriptor), ScriptSetup, Inline: ScriptSetup && !flags.development, TypeScript: script?.lang?.startsWith('ts'), Filename: file, Assets: { Off: true },
  }
  return [false, true].map(Server => ({ group: 'real', name: file, template: descriptor.template.content, options: { ...options, Server } }))
}

const files = folders.flatMap(folder => fs.readdirSync(folder, { recursive: true }).map(name => path.join(folder, name)))
const inputs = [
  ...files.filter(file => file.endsWith('.vue') && fs.statSync(file).isFile()).flatMap(realTemplates),
  ...generate(Number(flags.seed), Number(flags.count)),
]
for (const { options } of inputs) Object.assign(options, { Development: flags.development, Comments: flags.development })
const ours = JSON.parse(run(goBuild('./testdata/conform/drivers/templates3'), [], { input: JSON.stringify(inputs) }))

function attempt(action) {
  try {
    return { value: action() }
  } catch (error) {
    return { error }
  }
}

const tally = new Tally(flags.show)
inputs.forEach(({ group = 'generated', name, template, options }, i) => {
  // After such a comment, Vue's server form loses the attributes that its browser form passes on.
  if (options.Server && options.Comments && /-->\s*<[^>]*v-else/.test(template)) return
  const compiled = attempt(() => compile(sfc, template, options))
  const want = compiled.error ? compiled : attempt(() => syntaxOf(sfc, compiled.value))
  const got = ours[i].Error ? { error: ours[i].Error } : attempt(() => syntaxOf(sfc, ours[i].Code))
  let problem
  if (got.error && !ours[i].Error) problem = `invalid code: ${got.error}`
  else if (typeof compiled.error?.code === 'number') problem = !got.error && `accepted, but Vue reports: ${compiled.error.message}`
  else if (want.error) return // Vue crashes, or writes invalid code
  else if (got.error) problem = `refused, but Vue accepts it: ${got.error}`
  else problem = want.value !== got.value && firstDifference(want.value, got.value)
  const shown = group === 'real' || template.length > 600 ? '' : ` ${JSON.stringify(template)}`
  tally.add(`${group} for the ${options.Server ? 'server' : 'browser'}`, name + shown, problem)
})
tally.finish()
