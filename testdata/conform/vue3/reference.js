// The Vue 3 corpus, and what vue/compiler-sfc makes of it in a production build under @vitejs/plugin-vue.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { corpus, isHTML, writeFile } from '../lib/common.js'

process.env.NODE_ENV = 'production'
export const require = createRequire(import.meta.url)
export const sfc = require('vue/compiler-sfc')
export const esbuild = require('esbuild')
sfc.registerTS(() => require('typescript'))

// The components whose blocks are all in the file, with an HTML template and scripts in JavaScript or TypeScript.
export function components() {
  return corpus('.vue', path.join(import.meta.dirname, 'corpus.txt')).flatMap(input => {
    // Published packages lack the tsconfig.json that gives their alias.
    writeFile(input.root, 'tsconfig.json', '{"compilerOptions":{"moduleResolution":"bundler","paths":{"@/*":["./src/*"]}}}')
    const { descriptor, errors } = sfc.parse(input.source, { filename: input.file, sourceMap: false })
    const scripts = [descriptor.script, descriptor.scriptSetup].filter(Boolean)
    const isPlain = scripts.every(block => !block.src && /^(js|ts|undefined)$/.test(block.lang))
    return !errors.length && isHTML(descriptor.template) && isPlain ? [{ ...input, descriptor, scripts }] : []
  })
}

// Returns a component's module in JavaScript and its scoped CSS, or null if the reference refuses it.
export function compile(file, { id, ssr = false }) {
  const { descriptor } = sfc.parse(fs.readFileSync(file, 'utf8'), { filename: file, sourceMap: false })
  const { template, script, scriptSetup, styles } = descriptor
  const isTS = (scriptSetup ?? script)?.lang === 'ts'
  const scoped = styles.some(style => style.scoped)
  const fail = error => { throw error }
  const templateOptions = {
    id, filename: file, ssr, scoped, isProd: true, slotted: descriptor.slotted, ssrCssVars: descriptor.cssVars,
    compilerOptions: { scopeId: scoped ? `data-v-${id}` : undefined, expressionPlugins: isTS ? ['typescript'] : [], onError: fail },
  }
  try {
    const parts = ['const component = {}']
    if (script || scriptSetup) {
      const compiled = sfc.compileScript(descriptor, { id, isProd: true, inlineTemplate: true, genDefaultAs: 'component', sourceMap: false, templateOptions })
      parts[0] = compiled.content
      templateOptions.compilerOptions.bindingMetadata = compiled.bindings
    }
    const added = scoped ? [`__scopeId: "data-v-${id}"`] : []
    if (!scriptSetup) {
      const { code, errors } = sfc.compileTemplate({ ...templateOptions, source: template.content })
      errors.forEach(fail)
      parts.push(code.replace(/^export function \w+/m, 'function componentRender'))
      added.push(`${ssr ? 'ssrRender' : 'render'}: componentRender`)
    }
    parts.push(`export default Object.assign(component, { ${added} })`)
    const css = styles.map(style => sfc.compileStyle({ source: style.content, filename: file, id: `data-v-${id}`, scoped: style.scoped }).code)
    return { source: parts.join('\n'), extension: isTS ? 'ts' : 'js', code: esbuild.transformSync(parts.join('\n'), { loader: isTS ? 'ts' : 'js' }).code, css: css.join('\n') }
  } catch {
    return null
  }
}

// Returns a block as it is written in a file, with other content.
export const blockWith = (block, content) =>
  `<${[block.type, ...Object.entries(block.attrs).map(([name, value]) => value === true ? name : `${name}="${value}"`)].join(' ')}>${content}</${block.type}>\n`
