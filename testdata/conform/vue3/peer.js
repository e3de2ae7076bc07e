// node peer.js NAME OUTDIR: one minified production build of the Vue 3 project in this folder.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'

const require = createRequire(import.meta.url)
const [name, outDir] = process.argv.slice(2)
const bundling = { input: path.resolve('src/main.js'), external: /^(vue$|ext\/)/ }

async function withVite() {
  const plugins = [(await import('@vitejs/plugin-vue')).default({ compiler: require('vue/compiler-sfc') })]
  const build = { outDir, reportCompressedSize: false, cssMinify: 'esbuild', rollupOptions: bundling }
  await (await import('vite')).build({ configFile: false, logLevel: 'error', plugins, build })
}

// Vize compiles every file in one batch on all cores, and Rolldown bundles the results with no Vite around it.
async function withVize() {
  const files = JSON.parse(fs.readFileSync('components.json')).map(file => ({ path: file, source: fs.readFileSync(file, 'utf8') }))
  const { results } = require('@vizejs/native').compileSfcBatchWithResults(files, { isProd: true, inlineTemplate: true })
  const modules = {}
  for (const result of results) {
    if (result.errors.length) throw new Error(`${result.path}: ${result.errors}`)
    modules[result.path] = { code: result.code + (result.moduleShape.hasDefaultExport ? '' : '\nexport default { render }'), moduleType: 'ts' }
  }
  const plugins = [{ name: 'compiled', load: { filter: { id: /\.vue$/ }, handler: file => modules[file] } }]
  const [styles] = await Promise.all([
    require('esbuild').transform(results.map(result => result.css ?? '').join('\n'), { loader: 'css', minify: true }),
    import('rolldown').then(({ build }) => build({ ...bundling, plugins, logLevel: 'silent', output: { dir: outDir, minify: true } })),
  ])
  fs.writeFileSync(path.join(outDir, 'main.css'), styles.code)
}

await { vite: withVite, vize: withVize }[name]()
process.exit(0)
