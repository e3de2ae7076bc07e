// Builds each file in cases/ in both modes and checks it against cases/expected.json.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { buildBinary, freshDir, here, require, Tally } from './lib/common.js'

const { values: options, positionals: only } = parseArgs({ allowPositionals: true, options: { show: { type: 'string', default: '200' } } })
const binary = buildBinary()
const cwd = freshDir('cases')
fs.cpSync(path.join(here, 'cases'), cwd, { recursive: true })
fs.writeFileSync(path.join(cwd, 'package.json'), '{}')
fs.writeFileSync(path.join(cwd, 'tsconfig.json'), '{"compilerOptions":{"experimentalDecorators":true}}')

const { window } = new (require('jsdom').JSDOM)('<body></body>')
Object.assign(globalThis, { window, document: window.document, Element: window.Element })
globalThis.navigator ??= window.navigator
const Vue = require('vue')
Object.assign(Vue.config, { productionTip: false, devtools: false })
let complaints = []
Vue.config.warnHandler = Vue.config.errorHandler = problem => complaints.push(String(problem).split('\n')[0])
const renderer = require('vue-server-renderer').createRenderer()
const withoutIds = html => html.replace(/ data-server-rendered="true"| data-v-\w+(="")?/g, '')

async function check(name, want, mode) {
  const out = path.join(cwd, mode, name)
  const flags = [`--mode=${mode}`, `--outdir=${out}`, '--entry-names=[name]', '--asset-names=[name]', '--public-path=/', '--loader:.svg=file', '--format=cjs', '--minify=false', '--target=esnext', '--charset=utf8', '--external:vue']
  const { status, stderr } = spawnSync(binary, [`${name}.vue`, ...flags], { cwd, encoding: 'utf8', timeout: 20000 })
  if (want.errorLine) {
    return !(status === 1 && stderr.includes(`${name}.vue:${want.errorLine}:`)) && `want exit 1 and an error at line ${want.errorLine}, got exit ${status}: ${stderr}`
  }
  if (status !== 0) return `does not build: ${stderr}`

  complaints = []
  const component = require(path.join(out, `${name}.js`)).default
  const root = () => new Vue({ render: h => h(component) })
  const sheet = () => fs.readFileSync(path.join(out, `${name}.css`), 'utf8').replace(/\/\*[^]*?\*\//g, '').replaceAll('\\', '')
  if (want.html || want.htmlPattern) {
    const html = withoutIds(await renderer.renderToString(root()))
    if (want.html ? html !== want.html : !new RegExp(want.htmlPattern).test(html)) return `want ${want.html ?? want.htmlPattern}\n  got  ${html}`
    const unstyled = want.htmlPattern && html.match(/class="([^"]*)"/)[1].split(' ').find(name => !sheet().includes(`.${name} `))
    if (unstyled) return `the CSS has no rule for class ${unstyled}`
  }
  if (want.mounted || want.customProperties) {
    const vm = root().$mount()
    await new Promise(resolve => setTimeout(resolve, 20))
    const { style, outerHTML } = vm.$el
    const got = want.mounted ? withoutIds(outerHTML) : Array.from(style, property => style.getPropertyValue(property)).sort().join()
    const expected = want.mounted ?? want.customProperties.toSorted().join()
    if (got !== expected) return `once mounted, want ${expected}\n  got  ${got}`
    const unused = want.customProperties && Array.from(style).find(property => !sheet().includes(`var(${property.replaceAll('\\', '')})`))
    if (unused) return `the CSS does not use ${unused}`
  }
  if (want.cssHas) {
    const id = (component.options ?? component)._scopeId?.replace('data-v-', '') ?? 'ID'
    const css = sheet().replaceAll(id, 'ID').replace(/\s+/g, ' ')
    const missing = want.cssHas.find(fragment => !css.includes(fragment))
    if (missing) return `CSS lacks ${missing}\n  got  ${css}`
    if (/:deep|v-deep|>>>|\/deep\//.test(css)) return `a deep marker is left in ${css}`
  }
  return complaints[0]
}

const tally = new Tally(options.show)
for (const [name, want] of Object.entries(require(path.join(cwd, 'expected.json')))) {
  if (only.length && !only.includes(name)) continue
  let problem
  for (const mode of ['development', 'production']) problem ||= await check(name, want, mode).catch(String)
  tally.add(want.vueFails ? 'cases Vue 2.7.16 fails' : 'cases Vue 2.7.16 passes', `${name}: ${want.rule}`, problem)
}
tally.finish()
