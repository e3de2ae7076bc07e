// Compiles the components in the working directory with Vue's own compiler, with no template.
const fs = require('node:fs')
const path = require('node:path')

module.exports = function compileAll(sfc, isProd) {
  const results = {}
  for (const name of fs.readdirSync('.').filter(file => file.endsWith('.vue'))) {
    const { descriptor } = sfc.parse(fs.readFileSync(name, 'utf8'), { filename: path.resolve(name) })
    const { content, bindings } = sfc.compileScript(descriptor, { id: 'a', isProd, inlineTemplate: true, genDefaultAs: 'component' })
    delete bindings.__propsAliases
    results[name] = { content, bindings }
  }
  return results
}
