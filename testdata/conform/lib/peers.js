// How each of the other bundlers is set up: minified, with CSS extracted, and at its fastest.
import { createRequire } from 'node:module'
import path from 'node:path'

const require = createRequire(import.meta.url)
const entry = path.resolve('src/main.js')
const external = /^(vue$|ext\/)/
const quietSass = { logger: { warn() {} } }

function webpackConfig(outdir, ExtractPlugin, vueOptions) {
  const { VueLoaderPlugin } = require('vue-loader')
  const css = [ExtractPlugin.loader, 'css-loader']
  const sass = { loader: 'sass-loader', options: { api: 'modern-compiler', implementation: 'sass-embedded', sassOptions: quietSass } }
  return {
    mode: 'production', entry, devtool: false, performance: false, output: { path: outdir },
    externals: [external], externalsType: 'commonjs',
    module: { rules: [
      { test: /\.vue$/, loader: 'vue-loader', options: vueOptions },
      { test: /\.css$/, type: 'javascript/auto', use: css },
      { test: /\.scss$/, type: 'javascript/auto', use: [...css, sass] },
    ] },
    plugins: [new VueLoaderPlugin(), new ExtractPlugin()],
  }
}

export const webpackCompiler = outdir =>
  require('webpack')({ ...webpackConfig(outdir, require('mini-css-extract-plugin'), {}), experiments: { css: false } })

export async function rspackCompiler(outdir, overrides) {
  const { rspack } = await import('@rspack/core')
  return rspack({ ...webpackConfig(outdir, rspack.CssExtractRspackPlugin, { experimentalInlineMatchResource: true }), ...overrides })
}

export const esbuildVueOptions = outdir => ({
  entryPoints: [entry], outdir, bundle: true, minify: true, format: 'esm', external: ['vue', 'ext/*'], logLevel: 'error',
  plugins: [require('esbuild-vue')({ extractCss: true, production: true })],
})

// The feature is a name from features.js, for those that need more than the usual settings.
export async function viteConfig(outDir, feature) {
  const plugins = [(await import('@vitejs/plugin-vue2')).default()]
  if (feature === 'jsx') plugins.push((await import('@vitejs/plugin-vue2-jsx')).default())
  const build = { outDir, reportCompressedSize: false, cssMinify: 'esbuild', sourcemap: feature === 'sourcemap' }
  if (feature !== 'app') build.rollupOptions = { input: entry, external }
  if (feature === 'server') Object.assign(build, { ssr: true, ssrEmitAssets: true, minify: true })
  return { configFile: false, logLevel: 'error', plugins, css: { preprocessorOptions: { scss: quietSass, sass: quietSass } }, build }
}
