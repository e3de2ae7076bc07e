// Translates a script that calls esbuild itself, with a plugin for Vue.
'use strict'
const { pathToFileURL } = require('url')
const { spyOnPackages } = require('./packages')

/** @type {import('./types').Translate} */
async function translate(request, t) {
  /** @type {any} */
  const options = await new Promise((resolve, reject) => {
    // The call never returns, so the script builds nothing and goes no further.
    spyOnPackages({ esbuild: ['build', 'context'] }, (_, __, [given]) => new Promise(() => resolve(given)))
    import(pathToFileURL(request.file).href).then(() => setTimeout(reject, 5000, new Error('it does not call build or context')), reject)
  })
  t.files.push(request.file)
  const { entryPoints = [], outdir, publicPath, entryNames, assetNames, sourcemap, alias = {}, define = {}, drop = [], plugins = [], loader = {}, ...others } = options
  if (!Array.isArray(entryPoints) || entryPoints.some(entry => typeof entry !== 'string')) throw new Error('its entryPoints are not a list of files')
  t.add('entryPoints', ...entryPoints.map(entry => t.relative(entry)))
  t.set('outDir', outdir && t.relative(outdir))
  t.publicPath(publicPath)
  t.set('entryNames', entryNames)
  t.set('assetNames', assetNames)
  t.set('sourceMaps', sourcemap === true || undefined)
  t.add('drop', ...drop)
  for (const [key, target] of Object.entries(alias)) t.alias(key, target)
  for (const [name, code] of Object.entries(define)) t.define(name, code)
  for (const [extension, name] of Object.entries(loader)) t.loader(`*${extension}`, name)
  const names = Object.keys(others).filter(name => !['bundle', 'minify', 'logLevel', 'metafile'].includes(name))
  if (names.length) t.omitted.add(`Give these options of esbuild to bundle as flags: ${names.join(', ')}.`)
  for (const { name } of plugins) {
    if (!/vue|sass|less|stylus|postcss/i.test(name)) t.refuse(`The esbuild plugin ${name} is not run.`)
  }
}

module.exports = { translate }
