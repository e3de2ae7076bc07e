// Compiles real Vue 3 components for the browser and for the server, each as one module, and compares
// their setup and render functions, props, emits and hoisted constants with vue/compiler-sfc's.
import fs from 'node:fs'
import { parseArgs } from 'node:util'
import { firstDifference, goBuild, run, Tally } from '../lib/common.js'
import { blockWith, compile, components, require } from './reference.js'

const { values: options } = parseArgs({ options: { show: { type: 'string', default: '10' } } })
const acorn = require('acorn')
const syntax = { ecmaVersion: 'latest', sourceType: 'module' }

function* nodesOf(node) {
  yield node
  for (const child of Object.values(node).flat()) if (child?.type && child.start !== undefined) yield* nodesOf(child)
}

// Returns what the compiler wrote in a module, as tokens with one spelling for each name and each string.
function partsOf(code) {
  const tokens = []
  const program = acorn.parse(code, { ...syntax, onToken: tokens })
  // A bundler renames what it must, but keeps each name's stem, and an import is known by what it imports.
  const stem = name => name.replace(/(?<=\D)\d+$/, '')
  const imported = new Map(program.body.flatMap(node => node.type === 'ImportDeclaration' && node.source.value.startsWith('vue') ? node.specifiers : [])
    .filter(specifier => specifier.imported).map(specifier => [specifier.local.name, specifier.imported.name]))
  // Vue gives the one file of a srcset a second name, which changes nothing.
  const isAlias = node => node.id.name?.startsWith('_hoisted_') && node.init.type === 'Identifier'
  for (const node of program.body.flatMap(node => node.declarations ?? []).filter(isAlias)) imported.set(node.id.name, stem(node.init.name))
  const spell = ({ type, value }) => type.label === 'name' ? imported.get(value) ?? stem(value)
    : typeof value === 'string' && !type.keyword ? value.replace(/data-v-\w{8,}/g, 'data-v-ID') : String(value?.pattern ?? value ?? type.label)
  const text = ({ start, end }) => tokens.filter(token => token.start >= start && token.end <= end).map(spell).join(' ')
    .replace(/(?<=[{,] )([\w$]+) : \1(?= [,}])/g, '$1')

  const parts = { hoisted: '' }
  for (const node of nodesOf(program)) {
    const [first, second] = node.params?.map(param => stem(param.name ?? '')) ?? []
    if (node.type === 'VariableDeclarator' && node.id.name?.startsWith('_hoisted_') && !isAlias(node)) parts.hoisted += `${text(node.init)};`
    if (first === '_ctx' && (second === '_cache' || second === '_push')) parts.render ??= text(node.body)
    const field = name => node.properties?.find(property => property.key?.name === name)?.value
    if (node.type === 'ObjectExpression' && field('setup')?.params?.[0]?.name === '__props') {
      for (const name of ['setup', 'props', 'emits']) parts[name] = field(name) ? text(field(name)) : ''
    }
  }
  return parts
}

// Styles are left out, as they may need preprocessors and files that the package does not ship.
// So is v-once in a loop, where Vue's code is wrong.
const inputs = components().filter(({ source }) => !/v-for[^]*v-once/.test(source)).map(({ name, file, descriptor, scripts }) => {
  const scope = descriptor.styles.some(style => style.scoped) ? `<style scoped>${descriptor.slotted ? ':slotted(a)' : 'a'} { top: 0 }</style>` : ''
  const bare = file.replace(/vue$/, 'bare.vue')
  fs.writeFileSync(bare, [...scripts, descriptor.template].map(block => blockWith(block, block.content)).join('') + scope)
  return { name, file: bare }
})

const driver = goBuild('./testdata/conform/drivers/modules')
const tally = new Tally(options.show)
try {
  for (const ssr of [false, true]) {
    const wanted = inputs.map(input => ({ ...input, want: compile(input.file, { id: 'a1b2c3d4', ssr }) })).filter(({ want }) => want)
    const job = { vue: require('vue/package.json').version, server: ssr, paths: wanted.map(({ file }) => file) }
    JSON.parse(run(driver, [], { input: JSON.stringify(job) })).forEach(({ code, error }, i) => {
      const [want, got] = [partsOf(wanted[i].want.code), partsOf(code)]
      const part = Object.keys({ ...want, ...got }).find(part => want[part] !== got[part])
      tally.add(ssr ? 'for the server' : 'for the browser', wanted[i].name, error || part && `${part}: ${firstDifference(want[part] ?? '', got[part] ?? '')}`)
    })
  }
} finally {
  for (const { file } of inputs) fs.rmSync(file)
}
tally.finish()
