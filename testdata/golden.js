// Writes what Vue's own compiler makes of each compiler/testdata/golden/NAME.txtar to NAME.golden.
// compiler/golden_test.go describes both formats. Run it with `make golden`.
'use strict'

process.env.NODE_ENV = 'development' // in production, Vue reports no errors

const fs = require('node:fs')
const path = require('node:path')
const { compile, ssrCompile } = require('vue-template-compiler')
const { compileTemplate } = require('vue/compiler-sfc')

const dir = path.join(__dirname, '../compiler/testdata/golden')

function withForm(compiler, options) {
  return template => {
    const { render, staticRenderFns, errors } = compiler(template, options)
    return errors.length ? ['refused'] : [render, ...staticRenderFns]
  }
}

function moduleForm(options) {
  return source => {
    const { code, errors } = compileTemplate({ source, filename: 'golden.vue', prettify: false, ...options })
    if (errors.length) return ['refused']
    const functions = new Function(`${code}\nreturn [render, ...staticRenderFns]`)()
    return functions.map(String).map(text => text.slice(text.indexOf('{') + 1, -1).trim())
  }
}

const always = {
  default: withForm(compile),
  preserve: withForm(compile, { whitespace: 'preserve' }),
  condense: withForm(compile, { whitespace: 'condense' }),
  remove: withForm(compile, { preserveWhitespace: false }),
  comments: withForm(compile, { comments: true }),
  'no-optimize': withForm(compile, { optimize: false }),
  module: moduleForm(),
  server: withForm(ssrCompile),
}
const onRequest = {
  delimiters: withForm(compile, { delimiters: ['[[', ']]'] }),
  functional: moduleForm({ isFunctional: true }),
  'server-scoped': withForm(ssrCompile, { scopeId: 'data-v-1a2b3c4d' }),
  'server-module': moduleForm({ optimizeSSR: true }),
}

// Any hash of their content may key a set of scoped slots.
const print = functions => functions.join('\n-----\n').replace(/,null,false,\d+/g, ',null,false,KEY')

function sections(name, template, variants) {
  const { tips } = compile(template)
  const plain = print(always.default(template))
  const others = Object.entries(variants).map(([variant, run]) => [`${name}: ${variant}`, print(run(template))])
  return [[name, plain], ...others.filter(([, code]) => code !== plain), ...(tips.length ? [[`${name}: tips`, tips.length]] : [])]
}

for (const file of fs.readdirSync(dir).filter(file => file.endsWith('.txtar'))) {
  const [header, ...parts] = fs.readFileSync(path.join(dir, file), 'utf8').split(/^-- (.+) --\n/m)
  const variants = { ...always }
  for (const variant of header.match(/^also: (.+)/m)?.[1].split(' ') ?? []) variants[variant] = onRequest[variant]

  let golden = `Written by "make golden" from Vue's compiler. Do not edit.\nvariants: ${Object.keys(variants).join(' ')}\n`
  for (let i = 0; i < parts.length; i += 2) {
    for (const [name, text] of sections(parts[i], parts[i + 1], variants)) golden += `-- ${name} --\n${text}\n`
  }
  fs.writeFileSync(path.join(dir, file.replace(/txtar$/, 'golden')), golden)
}
