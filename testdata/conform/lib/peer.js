// node peer.js NAME OUTDIR [FEATURE]: one production build of the project in this folder.
import { createRequire } from 'node:module'
import { esbuildVueOptions, rspackCompiler, viteConfig, webpackCompiler } from './peers.js'

const [name, outdir, feature] = process.argv.slice(2)

const runOnce = compiler => new Promise((resolve, reject) => compiler.run((error, stats) =>
  error || stats.hasErrors() ? reject(error ?? stats.toString('errors-only')) : resolve()))

await {
  webpack: () => runOnce(webpackCompiler(outdir)),
  rspack: async () => runOnce(await rspackCompiler(outdir)),
  vite: async () => (await import('vite')).build(await viteConfig(outdir, feature)),
  'esbuild-vue': () => createRequire(import.meta.url)('esbuild').build(esbuildVueOptions(outdir)),
}[name]()
process.exit(0)
