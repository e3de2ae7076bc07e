// Turns the corpus into one project that every peer can build: real templates,
// scripts and styles, with each script's imports made external.
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { corpus, freshDir, isHTML, require, writeFile } from './common.js'

const sfc = require('vue/compiler-sfc')
const acorn = require('acorn')
const esbuild = require('esbuild')
const sass = require('sass-embedded')
const templateCompiler = require('vue-template-compiler')
const olderTranspiler = require('vue-template-es2015-compiler')

function externalize(script) {
  const { body } = acorn.parse(script, { ecmaVersion: 'latest', sourceType: 'module' })
  if (!body.some(node => node.type === 'ExportDefaultDeclaration') || /\b(require|import)\s*[(.]|export \*/.test(script)) throw new Error('not portable')
  return body.filter(node => node.source && node.source.value !== 'vue').reduceRight((text, { source }) =>
    `${text.slice(0, source.start)}'ext/${source.value.replace(/\W/g, '')}'${text.slice(source.end)}`, script)
}

const withoutURLs = css => css.replace(/@(import|charset)[^;]*;/g, '').replace(/url\((?!['"]?data:)[^)]*\)/g, 'none')

// Sass imports become absolute paths, so that no peer needs an alias.
const absoluteImports = (scss, dir, root) => scss.replace(/(@import\s+['"])([^'"]+)/g, (_, lead, name) =>
  lead + (name.startsWith('~') ? path.join(root, 'src', name.slice(1)) : path.resolve(dir, name)))

async function toCSS({ lang, content }, { file, root }, compiler) {
  if (lang === 'scss') {
    const url = pathToFileURL(file)
    return (await compiler.compileStringAsync(absoluteImports(content, path.dirname(file), root), { url, logger: sass.Logger.silent })).css
  }
  if (lang === 'less') return (await require('less').render(content, { filename: file })).css
  if (lang === 'stylus') return require('stylus').render(content, { filename: file })
  return content
}

async function portable(input, kind, compiler) {
  const { template, script, styles } = sfc.parse({ source: input.source, filename: input.file })
  if (!isHTML(template) || template.attrs.functional || !script || script.lang || script.src) return null
  const { code, errors } = sfc.compileTemplate({ source: template.content, filename: 'c.vue', transformAssetUrls: true, prettify: false })
  if (errors.length || code.includes('require(')) return null
  olderTranspiler(`function render(){${templateCompiler.compile(template.content).render}}`)

  const blocks = []
  for (const style of styles.filter(style => !style.src)) {
    const compiled = await toCSS(style, input, compiler).catch(() => '')
    const css = withoutURLs(compiled)
    if (!css.includes('{') || esbuild.transformSync(css, { loader: 'css' }).warnings.length) continue
    if (kind === 'css') blocks.push({ css, text: css, attributes: 'scoped' })
    else if (style.lang === 'scss' && !compiled.includes('url(')) {
      blocks.push({ css, text: absoluteImports(style.content, path.dirname(input.file), input.root), attributes: 'lang="scss" scoped' })
    }
  }
  if (kind === 'scss' && !blocks.length) return null
  return { template: template.content, render: code, script: externalize(script.content), blocks }
}

// Writes src/ for the bundlers, and floor/ with the same components already compiled.
export async function writeWorkload(kind, copies) {
  const compiler = await sass.initAsyncCompiler()
  const components = []
  for (const input of corpus('.vue')) components.push(await portable(input, kind, compiler).catch(() => null))
  await compiler.dispose()

  const dir = freshDir(`race-${kind}`)
  const write = (name, text) => writeFile(dir, name, text)
  const all = Array.from({ length: copies }, () => components.filter(Boolean)).flat()
  const stem = i => `d${Math.floor(i / 20)}/C${i}`
  all.forEach(({ template, render, script, blocks }, i) => {
    write(`src/${stem(i)}.vue`, `<template>${template}<!-- ${i} --></template>\n<script>${script}\n// ${i}\n</script>\n` +
      blocks.map(({ attributes, text }) => `<style ${attributes}>\n/* ${i} */\n${text}\n</style>\n`).join(''))
    const id = `data-v-${(Math.imul(i + 1, 2654435761) >>> 0).toString(16).padStart(8, '0')}`
    const css = blocks.map(block => sfc.compileStyle({ source: block.css, filename: 'c.vue', id, scoped: true }).code).join('\n')
    if (css) write(`floor/${stem(i)}.css`, css)
    write(`floor/${stem(i)}.js`, `${sfc.rewriteDefault(script, '_sfc')}\n${css ? `import './C${i}.css'` : ''}\n` +
      `Object.assign(_sfc, (() => {${render.replace('render._withStripped = true', '')}\nreturn { render, staticRenderFns${css ? `, _scopeId: '${id}'` : ''} }})())\nexport default _sfc\n`)
  })
  for (const [folder, extension] of [['src', 'vue'], ['floor', 'js']]) {
    write(`${folder}/main.js`, all.map((_, i) => `import C${i} from './${stem(i)}.${extension}'\n`).join('') + `globalThis.components = [${all.map((_, i) => `C${i}`)}]\n`)
  }
  write('package.json', '{}')
  return { dir, count: all.length }
}
