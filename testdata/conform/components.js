// Builds real templates and style sheets with cmd/bundle and compares the
// render functions and scoped CSS in the output with vue/compiler-sfc's.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { buildBinary, corpus, fail, firstDifference, freshDir, isHTML, require, Tally, withoutAllowedDifferences } from './lib/common.js'
import { generate } from './lib/generate.js'

const { values: options } = parseArgs({ options: {
  seed: { type: 'string', default: '1' },
  count: { type: 'string', default: '1000' },
  show: { type: 'string', default: '10' },
} })
const sfc = require('vue/compiler-sfc')
const acorn = require('acorn')
const esbuild = require('esbuild')
const binary = buildBinary()
const tally = new Tally(options.show)

// Each input is an entry point, so each gets its own .js and .css.
function build(label, inputs) {
  const cwd = freshDir(label)
  fs.writeFileSync(path.join(cwd, 'package.json'), '{}')
  const names = inputs.map((input, i) => {
    fs.writeFileSync(path.join(cwd, `c${i}.vue`), input.source)
    return `c${i}.vue`
  })
  const flags = ['--outdir=out', '--entry-names=[name]', '--format=cjs', '--minify=false', '--target=esnext', '--external:vue', '--log-level=error']
  const { status, stderr } = spawnSync(binary, [...names, ...flags], { cwd, encoding: 'utf8', maxBuffer: 1 << 28 })
  if (status !== 0) fail(`${stderr}the ${label} in ${cwd} do not build`)
  return inputs.map((input, i) => {
    const out = path.join(cwd, 'out', `c${i}`)
    return { ...input, name: `${input.name} (${cwd}/c${i}.vue)`, component: require(`${out}.js`).default, cssFile: `${out}.css` }
  })
}

// The returned expression, printed the same way whatever its quotes, spacing or the numbering of renamed locals.
function canonical(fn, source) {
  const code = `(${fn.toString()})`
  const { start, end } = acorn.parseExpressionAt(code, 0, { ecmaVersion: 'latest' }).body.body.at(-1).argument
  const returned = `function f(){return ${code.slice(start, end)}}`
  const renamed = [...acorn.tokenizer(returned, { ecmaVersion: 'latest' })].reduceRight((text, token) => {
    const name = token.type.label === 'this' ? '_vm' : token.type.label === 'name' ? token.value.replace(/(?<=\D)\d+$/, '') : null
    return name ? text.slice(0, token.start) + name + text.slice(token.end) : text
  }, returned)
  return withoutAllowedDifferences(esbuild.transformSync(renamed, { minifyWhitespace: true }).code, source)
}
const canonicalAll = ({ render, staticRenderFns = [] }, source) => [render, ...staticRenderFns].map(fn => canonical(fn, source)).join('')

const files = corpus('.vue').map(file => ({ ...file, descriptor: sfc.parse({ source: file.source, filename: file.file }) }))
const templates = [
  ...files.filter(({ descriptor }) => isHTML(descriptor.template)).map(({ name, source, descriptor: { template } }) => ({
    group: 'real templates', name, source: `<template${template.attrs.functional ? ' functional' : ''}>${source.slice(template.start, template.end)}</template>\n`,
  })),
  ...generate(Number(options.seed), Number(options.count))
    .filter(({ template }) => !template.includes('inline-template'))
    .map(({ name, template }) => ({ group: 'generated templates', name, source: `<template>${template}</template>\n` })),
].flatMap(input => {
  const { template, errors } = sfc.parse({ source: input.source })
  if (errors.length) return []
  const isFunctional = Boolean(template.attrs.functional)
  const want = sfc.compileTemplate({ source: template.content, filename: 'c.vue', isFunctional, transformAssetUrls: true, prettify: false })
  if (want.errors.length || want.code.includes('require(') || (isFunctional && input.source.includes('v-model'))) return []
  const printed = esbuild.transformSync(want.code).code
  return [{ ...input, want: new Function(`${printed};return { render, staticRenderFns }`)() }]
})
for (const { group, name, source, want, component } of build('templates', templates)) {
  const [a, b] = [canonicalAll(want, source), canonicalAll(component, source)]
  tally.add(group, name, a !== b && firstDifference(a, b))
}

const ID = 'a1b2c3d4'
const minified = css => esbuild.transformSync(css, { loader: 'css', minifyWhitespace: true, legalComments: 'none' }).code
const selfContained = css => css.replace(/@(import|charset)[^;]*;|\/\*#[^*]*\*\//g, '').replace(/url\((?!['"]?data:)[^)]*\)/g, 'none')
const sheets = [
  ...corpus('.css').filter(({ name }) => !/\.min\.css$|\/lib-vw\/|\/themes\/(?!saga-blue)/.test(name)).map(({ name, source }) => ({ name, css: source })),
  ...files.flatMap(({ name, descriptor }) => descriptor.styles.filter(style => !style.lang || style.lang === 'css').map(style => ({ name, css: style.content }))),
].flatMap(({ name, css }) => {
  const source = `<template><p></p></template>\n<style scoped>\n${selfContained(css)}\n</style>\n`
  const { styles: [style] } = sfc.parse({ source })
  if (!style?.content.includes('{') || /v-bind\(|<\/style/.test(css)) return []
  const want = sfc.compileStyle({ source: style.content, filename: 'c.vue', id: `data-v-${ID}`, scoped: true })
  const wellFormed = !want.errors.length && !esbuild.transformSync(want.code, { loader: 'css' }).warnings.length
  return wellFormed ? [{ name, source, want: want.code }] : []
})
for (const { name, want, component, cssFile } of build('styles', sheets)) {
  const id = component._scopeId?.replace('data-v-', '')
  const [a, b] = [minified(want), fs.existsSync(cssFile) ? minified(fs.readFileSync(cssFile, 'utf8').replaceAll(id, ID)) : '']
  tally.add('scoped style sheets', name, a !== b && firstDifference(a, b))
}
tally.finish()
