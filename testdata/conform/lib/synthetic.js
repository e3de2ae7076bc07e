// Generates projects of any size in which every component uses one feature. Component i holds the
// text "text-i-" and the class "style-i-", so that no two are alike and a build can be checked for all.
import { freshDir, writeFile } from './common.js'

const times = (n, make) => Array.from({ length: n }, (_, i) => make(i))
// Components have from one to four sections.
const sections = (i, make) => times(1 + i % 4, make).join('\n')

const html = i => `<template>
  <section class="panel style-${i}-" :class="{ open }">
    <h2 @click="open = !open">text-${i}- {{ title }}</h2>
    <input v-model.trim="query" type="search" placeholder="Filter" @keyup.esc="query = ''">
${sections(i, n => `    <ul v-if="shown.length > ${n}" class="list-${n}">
      <li v-for="(row, index) in shown" :key="row.id" :class="{ odd: index % 2 }" @click.stop="pick(row)">
        <slot name="row${n}" :row="row">{{ row.label }} ({{ row.count + ${i} }})</slot>
      </li>
    </ul>
    <p v-else class="empty"><b>Nothing</b> matches in part ${n}.</p>`)}
  </section>
</template>`

const pug = i => `<template lang="pug">
section.panel.style-${i}-(:class="{ open }")
  h2(@click="open = !open") text-${i}- {{ title }}
  input(v-model.trim="query" type="search" placeholder="Filter" @keyup.esc="query = ''")
${sections(i, n => `  ul.list-${n}(v-if="shown.length > ${n}")
    li(v-for="(row, index) in shown" :key="row.id" :class="{ odd: index % 2 }" @click.stop="pick(row)")
      slot(name="row${n}" :row="row") {{ row.label }} ({{ row.count + ${i} }})
  p.empty(v-else) #[b Nothing] matches in part ${n}.`)}
</template>`

const optionsScript = (i, attributes = '', more = '') => `<script${attributes}>
export default {
  name: 'Panel${i}',
  props: { title: { type: String, default: 'Panel ${i}' }, rows: { type: Array, default: () => [] } },
  data: () => ({ open: false, query: '' }),
  computed: {
    shown() {
      return this.rows.filter(row => row.label.toLowerCase().includes(this.query.toLowerCase()))
    },
  },
  methods: {
    pick(row) {
      this.open = false
      this.$emit('pick', { ...row, from: ${i} })
    },
  },${more}
}
</script>`

const jsxScript = i => optionsScript(i, ' lang="jsx"', `
  render() {
    return (
      <section class={['panel style-${i}-', { open: this.open }]}>
        <h2 onClick={() => { this.open = !this.open }}>text-${i}- {this.title}</h2>
        <input vModel_trim={this.query} type="search" placeholder="Filter" />
${sections(i, n => `        {this.shown.length > ${n}
          ? <ul class="list-${n}">{this.shown.map((row, index) =>
            <li key={row.id} class={{ odd: index % 2 }} onClick={() => this.pick(row)}>{row.label} ({row.count + ${i}})</li>)}</ul>
          : <p class="empty"><b>Nothing</b> matches in part ${n}.</p>}`)}
      </section>
    )
  },`)

// Every other one is TypeScript, with its props given by a type.
const setupScript = i => `<script setup${i % 2 ? ' lang="ts"' : ''}>
import { computed, ref } from 'vue'

${i % 2 ? `interface Row { id: number, label: string, count: number }
const props = withDefaults(defineProps<{ title?: string, rows?: Row[] }>(), { title: 'Panel ${i}', rows: () => [] })
const emit = defineEmits<{ (event: 'pick', row: Row & { from: number }): void }>()`
  : `const props = defineProps({ title: { type: String, default: 'Panel ${i}' }, rows: { type: Array, default: () => [] } })
const emit = defineEmits(['pick'])`}

const open = ref(false)
const query = ref('')
const shown = computed(() => props.rows.filter(row => row.label.toLowerCase().includes(query.value.toLowerCase())))

function pick(row${i % 2 ? ': Row' : ''}) {
  open.value = false
  emit('pick', { ...row, from: ${i} })
}
</script>`

const plainStyle = i => `<style scoped>
.style-${i}- { padding: ${i % 20}px; border: 1px solid #35495e }
.style-${i}-.open > h2 { color: #35495e }
${sections(i, n => `.list-${n} { display: flex; margin: ${n * 8}px }
.list-${n} li:hover, .list-${n} .odd { background: rgba(53, 73, 94, 0.1) }`)}
</style>`

// The same rules with nesting, and with a colour and a mixin from a shared file.
const nestedStyle = (i, { lang, header, color, gap, row }) => `<style${lang ? ` lang="${lang}"` : ''} scoped>
${header}
.style-${i}- {
  padding: ${i % 20}px;
  border: 1px solid ${color};
  &.open > h2 {
    color: ${color};
  }
}
${sections(i, n => `.list-${n} {
  ${row(gap(n))};
  li:hover, .odd {
    background: rgba(53, 73, 94, 0.1);
  }
}`)}
</style>`
const indented = text => text.replace(/ \{$|;$|^ *\}\n/gm, '')

const scss = { lang: 'scss', header: "@use '../theme' as *;", color: '$ink', gap: n => `${n} * $gap`, row: gap => `@include row(${gap})` }
const sassTheme = { 'src/_theme.scss': '$ink: #35495e;\n$gap: 8px;\n@mixin row($margin) { display: flex; margin: $margin }\n' }
const withStyle = style => i => [html(i), optionsScript(i), style(i)]

export const kinds = {
  plain: { blocks: withStyle(plainStyle) },
  'script-setup': { blocks: i => [setupScript(i), html(i), plainStyle(i)] },
  jsx: { blocks: i => [jsxScript(i), plainStyle(i)] },
  pug: { blocks: i => [pug(i), optionsScript(i), plainStyle(i)] },
  scss: { blocks: withStyle(i => nestedStyle(i, scss)), files: sassTheme },
  sass: { blocks: withStyle(i => indented(nestedStyle(i, { ...scss, lang: 'sass' }))), files: sassTheme },
  less: {
    blocks: withStyle(i => nestedStyle(i, { lang: 'less', header: "@import '../theme.less';", color: '@ink', gap: n => `(${n} * @gap)`, row: gap => `.row(${gap})` })),
    files: { 'src/theme.less': '@ink: #35495e;\n@gap: 8px;\n.row(@margin) { display: flex; margin: @margin }\n' },
  },
  stylus: {
    blocks: withStyle(i => indented(nestedStyle(i, { lang: 'stylus', header: "@import '../theme.styl';", color: '$ink', gap: n => `$gap * ${n}`, row: gap => `row(${gap})` }))),
    files: { 'src/theme.styl': '$ink = #35495e\n$gap = 8px\nrow($margin)\n  display: flex\n  margin: $margin\n' },
  },
  postcss: {
    blocks: withStyle(i => nestedStyle(i, { header: '', color: '#35495e', gap: n => `${n * 8}px`, row: gap => `display: flex; margin: ${gap}` })),
    files: { 'postcss.config.cjs': "module.exports = { plugins: { 'postcss-nested': {} } }\n" },
  },
}

const FOLDER_SIZE = 20
const folderOf = i => `d${Math.floor(i / FOLDER_SIZE)}`

// A page with Vue and vue-router bundled in, and a lazy route for each folder of components.
function appFiles(count) {
  const folders = times(Math.ceil(count / FOLDER_SIZE), f => times(Math.min(FOLDER_SIZE, count - f * FOLDER_SIZE), i => `C${f * FOLDER_SIZE + i}`))
  return {
    'index.html': '<!doctype html>\n<title>App</title>\n<div id="app"></div>\n<script type="module" src="/src/main.js"></script>\n',
    'src/main.js': `import Vue from 'vue'
import VueRouter from 'vue-router'
Vue.use(VueRouter)
const routes = [${folders.map((_, f) => `\n  { path: '/d${f}', component: () => import('./d${f}/Page.vue') },`).join('')}\n]
new Vue({ router: new VueRouter({ routes }), render: h => h('router-view') }).$mount('#app')
`,
    ...Object.fromEntries(folders.map((names, f) => [`src/d${f}/Page.vue`,
      `<template><main>${names.map(name => `<${name} />`).join('')}</main></template>\n` +
      `<script>\n${names.map(name => `import ${name} from './${name}.vue'\n`).join('')}export default { components: { ${names} } }\n</script>\n`])),
  }
}

const libraryFiles = count => ({
  'src/main.js': times(count, i => `import C${i} from './${folderOf(i)}/C${i}.vue'\n`).join('') + `globalThis.components = [${times(count, i => `C${i}`)}]\n`,
})

export const componentSource = (kind, i) => `${kinds[kind].blocks(i).join('\n\n')}\n`

export function writeProject(kind, count, { app } = {}) {
  const dir = freshDir('feature')
  for (let i = 0; i < count; i++) writeFile(dir, `src/${folderOf(i)}/C${i}.vue`, componentSource(kind, i))
  const files = { 'package.json': '{}', ...kinds[kind].files, ...(app ? appFiles : libraryFiles)(count) }
  for (const [name, text] of Object.entries(files)) writeFile(dir, name, text)
  return dir
}
