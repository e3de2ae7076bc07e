// Turns the Vue 3 corpus into one project that every peer can build. Types still come from
// the packages' own files, and all that a script imports to run is external.
import path from 'node:path'
import { freshDir, writeFile } from '../lib/common.js'
import { blockWith, compile, components, esbuild, require, sfc } from './reference.js'

const vize = require('@vizejs/native')

function relink(statement, { file, root }, dir) {
  const request = statement.source.value
  const target = request.startsWith('.') ? path.resolve(file, '..', request) : request.replace(/^@(?=\/)/, path.join(root, 'src'))
  const forTypes = path.isAbsolute(target) ? path.relative(dir, target) : target
  const clause = ({ type, imported, local }) =>
    type === 'ImportNamespaceSpecifier' ? `* as ${local.name}` : `{ ${imported?.name ?? 'default'} as ${local.name} }`
  const isType = specifier => statement.importKind === 'type' || specifier.importKind === 'type'
  const values = statement.specifiers.filter(specifier => !isType(specifier))
  const external = `'ext/${request.replace(/\W/g, '')}'`
  return [
    ...statement.specifiers.filter(isType).map(specifier => `import type ${clause(specifier)} from '${forTypes}';`),
    ...values.map(specifier => `import ${clause(specifier)} from ${external};`),
  ].join('').replaceAll(` } from ${external};import {`, ',')
}

function portableScript(block, input, dir) {
  const { body } = sfc.babelParse(block.content, { sourceType: 'module', plugins: block.lang === 'ts' ? ['typescript'] : [] }).program
  const links = body.filter(statement => statement.source && statement.source.value !== 'vue')
  if (/\b(require|import)\s*[(.]/.test(block.content) || links.some(statement => statement.type !== 'ImportDeclaration')) throw new Error('not portable')
  return blockWith(block, links.reduceRight((text, link) => text.slice(0, link.start) + relink(link, input, dir) + text.slice(link.end), block.content))
}

const isPlainCSS = ({ lang, content }) =>
  !lang && !/@(import|apply|reference)|url\(|v-bind/.test(content) && !esbuild.transformSync(content, { loader: 'css' }).warnings.length

function portable(input, dir) {
  try {
    const { template, styles } = input.descriptor
    return input.scripts.map(block => portableScript(block, input, dir)).join('') + blockWith(template, template.content) +
      styles.filter(isPlainCSS).map(({ content }) => `<style scoped>${content}</style>\n`).join('')
  } catch {
    return null
  }
}

function vizeAccepts(source, filename) {
  try {
    const { code, errors } = vize.compileSfc(source, { filename, isProd: true, inlineTemplate: true })
    esbuild.transformSync(code, { loader: 'ts' })
    return !errors.length
  } catch {
    return false
  }
}

// Writes src/ for the bundlers, and floor/ with the same components already compiled.
export function writeWorkload(copies) {
  const dir = freshDir('race-vue3')
  writeFile(dir, 'package.json', '{}')
  const sources = components().map(input => portable(input, path.join(dir, 'src/folder'))).filter(Boolean)
  const entries = { src: [], floor: [] }
  for (const text of Array.from({ length: copies }, () => sources).flat()) {
    const i = entries.src.length
    const stem = `d${Math.floor(i / 20)}/C${i}`
    const file = path.join(dir, `src/${stem}.vue`)
    const source = `<!-- ${i} -->\n${text}`
    writeFile(dir, `src/${stem}.vue`, source)
    const compiled = compile(file, { id: i.toString(16).padStart(8, 'a') })
    if (!compiled || compiled.code.includes('_imports_') || !vizeAccepts(source, file)) continue
    if (compiled.css) writeFile(dir, `floor/${stem}.css`, compiled.css)
    writeFile(dir, `floor/${stem}.${compiled.extension}`, `${compiled.source}\n${compiled.css && `import './C${i}.css'`}\n`)
    entries.src.push(`${stem}.vue`)
    entries.floor.push(`${stem}.${compiled.extension}`)
  }
  for (const [folder, names] of Object.entries(entries)) {
    writeFile(dir, `${folder}/main.js`, `${names.map((name, i) => `import C${i} from './${name}'\n`).join('')}globalThis.components = [${names.map((_, i) => `C${i}`)}]\n`)
  }
  writeFile(dir, 'components.json', JSON.stringify(entries.src.map(name => path.join(dir, 'src', name))))
  writeFile(dir, 'esvue.json', JSON.stringify({ vue: require('vue/package.json').version }))
  return { dir, count: entries.src.length }
}
