// Runs vue/compiler-sfc on <script setup> blocks, for reference_test.go.
'use strict'
const { compileScript, parse } = require('vue/compiler-sfc')
const { performance } = require('node:perf_hooks')

const compile = (filename, descriptor) => compileScript(descriptor, { id: filename, sourceMap: false })

/** Returns the module and bindings of each component, or null for one that Vue refuses. */
exports.compileAll = sources =>
  sources.map(({ filename, source }) => {
    try {
      const { content, bindings } = compile(filename, parse({ source, filename }))
      // Leave out setup(), where Vue garbles a cast if the props' type is in the plain script.
      return { content: content.replace(/\n  setup\(__props[^]*?(\}\)?)$/, '$1'), bindings }
    } catch {
      return null
    }
  })

/** Returns the milliseconds of the fastest of several passes over the components. */
exports.time = sources => {
  const descriptors = sources.map(({ filename, source }) => parse({ source, filename }))
  let best = Infinity
  for (let pass = 0; pass < 10; pass++) {
    const start = performance.now()
    descriptors.forEach((descriptor, i) => compile(sources[i].filename, descriptor))
    best = Math.min(best, performance.now() - start)
  }
  return best
}

/** Runs a CommonJS module whose imports, other than Vue, accept any use, and describes its props. */
exports.propsOf = code => {
  const anything = new Proxy(function () {}, {
    get: (_, key) => {
      if (key === Symbol.iterator) return function* () { for (;;) yield anything }
      return key === Symbol.toPrimitive ? () => '' : anything
    },
    apply: () => anything,
    getPrototypeOf: () => anything,
  })
  const module = { exports: {} }
  new Function('module', 'exports', 'require', code)(module, module.exports, name => (name === 'vue' ? require(name) : anything))
  const props = module.exports.default.props ?? {}
  return Object.fromEntries(
    Object.entries(props).map(([name, prop]) => [
      name,
      {
        types: [].concat(prop?.type ?? null).map(type => type?.name ?? 'unknown'),
        required: Boolean(prop?.required),
        default: prop?.default === anything ? 'imported' : String(prop?.default).replaceAll(/\s|import_\w+\./g, ''),
      },
    ]),
  )
}
