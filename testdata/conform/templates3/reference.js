// Vue 3's template compiler, with the options of compiler/vue3.
import { createRequire } from 'node:module'

// The kinds of binding, in the order of vue3.Binding.
export const kinds = [
  '', 'data', 'props', 'props-aliased', 'setup-let', 'setup-const', 'setup-reactive-const', 'setup-maybe-ref', 'setup-ref', 'options', 'literal-const',
]

// Vue picks its build when it is first loaded, so a process compiles for one mode.
export function loadVue(development) {
  process.env.NODE_ENV = development ? 'development' : 'production'
  return createRequire(new URL('../../vue3/package.json', import.meta.url))('vue/compiler-sfc')
}

// Returns the hoisted constants and the render function as a module without imports. Throws what Vue reports.
export function compile(sfc, template, options) {
  const bindingMetadata = options.Bindings && {
    ...Object.fromEntries(Object.entries(options.Bindings).map(([name, kind]) => [name, kinds[kind]])),
    __propsAliases: options.PropKeys,
    __isScriptSetup: Boolean(options.ScriptSetup),
  }
  const { code, preamble, errors } = sfc.compileTemplate({
    source: template,
    filename: options.Filename ?? '',
    id: options.ScopeID ?? 'none',
    scoped: Boolean(options.ScopeID),
    slotted: Boolean(options.Slotted),
    ssr: options.Server,
    ssrCssVars: [],
    isProd: !options.Development,
    transformAssetUrls: !options.Assets?.Off,
    compilerOptions: {
      bindingMetadata,
      inline: options.Inline,
      isTS: options.TypeScript,
      comments: Boolean(options.Comments),
      whitespace: options.KeepWhitespace ? 'preserve' : 'condense',
      delimiters: options.Delimiters,
      ssrCssVars: options.CSSVars,
      isCustomElement: tag => (options.CustomElements ?? []).some(name => name.endsWith('*') ? tag.startsWith(name.slice(0, -1)) : tag === name),
      sourceMap: false,
    },
  })
  if (errors.length) throw errors[0]
  const module = options.Inline ? `${preamble}export default ${code}` : code.replace(/^export function/m, 'export default function')
  return module.replace(/^import .*\n/gm, '')
}

const layout = new Set(['start', 'end', 'loc', 'extra', 'leadingComments', 'trailingComments', 'innerComments', 'shorthand', 'typeAnnotation', 'typeParameters', 'returnType', 'tail'])

// The syntax tree of the render function as text, without types, and with the hoisted constants written back in.
export function syntaxOf(sfc, code) {
  const { body } = sfc.babelParse(code, { sourceType: 'module', plugins: ['typescript'] }).program
  const hoisted = new Map(body.flatMap(({ declarations = [] }) => declarations.map(({ id, init }) => [id.name, init])))
  function print(node) {
    if (Array.isArray(node)) return `[${node.map(print).join(', ')}]`
    if (!node?.type) return JSON.stringify(node)
    if (node.type.startsWith('TS')) return print(node.expression)
    if (node.operator === 'void') return 'undefined' // as esbuild writes it, where it erases types
    if (node.type === 'Identifier') return hoisted.has(node.name) ? `hoisted ${print(hoisted.get(node.name))}` : node.name
    if (node.type === 'TemplateElement') return JSON.stringify(node.value.cooked)
    if (node.type === 'ObjectProperty' && !node.computed) return `${node.key.name ?? node.key.value}: ${print(node.value)}`
    const fields = Object.entries(node).filter(([field, value]) => field !== 'type' && !layout.has(field) && value !== undefined && value !== false)
    return `${node.type.replace(/Expression|Literal|Statement/, '')}(${fields.map(([, value]) => print(value)).join(' ')})`
  }
  return print(body.at(-1).declaration)
}
