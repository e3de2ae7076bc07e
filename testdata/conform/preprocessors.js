// Builds the corpus's Sass, Less and Stylus blocks with cmd/bundle and with webpack, vue-loader
// and each language's loader, and compares the CSS. A url() is compared by the content it leads to.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { unescapeBuffer } from 'node:querystring'
import { parseArgs, promisify } from 'node:util'
import { buildBinary, corpusDirs, fail, firstDifference, freshDir, require, Tally, writeFile } from './lib/common.js'

const { values: options } = parseArgs({ options: { show: { type: 'string', default: '10' } } })
const sfc = require('vue/compiler-sfc')
const esbuild = require('esbuild')
const webpack = promisify(require('webpack'))
const { VueLoaderPlugin } = require('vue-loader')
const MiniCssExtractPlugin = require('mini-css-extract-plugin')

// Where each package keeps its components, and what its own build gives the loaders.
const packages = {
  'vue-material': { sources: 'src', alias: { components: './src/components' } },
  'keen-ui': { sources: 'src' },
  'vux': { sources: 'src', less: { math: 'always' } },
  'cube-ui': { sources: 'src' },
  'mand-mobile': { sources: 'components', stylusImports: ['util', 'theme.components', 'theme.basic'].map(name => `./components/_style/mixin/${name}.styl`) },
}
const assets = ['png', 'jpg', 'gif', 'svg', 'woff', 'woff2', 'ttf', 'eot']

// Copies a package's sources, and leaves only the preprocessed blocks in each component.
function prepare(name, dir, { sources }) {
  const cwd = freshDir('preprocessors', name)
  fs.cpSync(path.join(dir, sources), path.join(cwd, sources), { recursive: true })
  writeFile(cwd, 'package.json', '{}')
  const components = fs.readdirSync(cwd, { recursive: true }).filter(file => file.endsWith('.vue')).sort().flatMap(file => {
    const source = fs.readFileSync(path.join(cwd, file), 'utf8')
    const blocks = sfc.parse({ source }).styles.filter(({ lang, src }) => lang && lang !== 'css' && !src)
    writeFile(cwd, file, '<template><p></p></template>\n' + blocks.map(({ lang, scoped, start, end }) =>
      `<style lang="${lang}"${scoped ? ' scoped' : ''}>${source.slice(start, end)}</style>\n`).join(''))
    return blocks.length ? [{ file, stem: file.slice(0, -'.vue'.length), blocks: blocks.length }] : []
  })
  return { cwd, components }
}

// Returns the components that webpack refuses.
async function buildReference(cwd, components, { alias = {}, less = {}, stylusImports = [] }) {
  const css = [MiniCssExtractPlugin.loader, 'css-loader']
  const stats = await webpack({
    mode: 'none',
    context: cwd,
    entry: Object.fromEntries(components.map(({ file, stem }) => [stem, `./${file}`])),
    output: { path: path.join(cwd, 'want') },
    resolve: { alias: Object.fromEntries(Object.entries(alias).map(([key, target]) => [key, path.join(cwd, target)])) },
    module: { rules: [
      { test: /\.vue$/, loader: 'vue-loader' },
      { test: /\.css$/, use: css },
      { test: /\.scss$/, use: [...css, { loader: 'sass-loader', options: { api: 'modern-compiler' } }] },
      { test: /\.less$/, use: [...css, { loader: 'less-loader', options: { lessOptions: less } }] },
      { test: /\.styl(us)?$/, use: [...css, { loader: 'stylus-loader', options: { stylusOptions: { import: stylusImports.map(file => path.join(cwd, file)) } } }] },
      { test: new RegExp(`\\.(${assets.join('|')})$`), type: 'asset/inline' },
    ] },
    plugins: [new VueLoaderPlugin(), new MiniCssExtractPlugin()],
  })
  await promisify(stats.compilation.compiler.close).call(stats.compilation.compiler)
  const broken = stats.compilation.errors.map(error => error.module?.resource ?? fail(error.message))
  return components.filter(({ file }) => broken.some(resource => resource.startsWith(path.join(cwd, file))))
}

const binary = buildBinary()
const bundle = (cwd, components) => spawnSync(binary, [
  ...components.map(({ file }) => file), ...assets.map(extension => `--loader:.${extension}=dataurl`),
  '--outdir=got', '--outbase=.', '--entry-names=[dir]/[name]', '--minify=false', '--target=esnext', '--external:vue', '--no-cache', '--log-level=error',
], { cwd, encoding: 'utf8', maxBuffer: 1 << 28 })

function canonical(file) {
  const css = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : ''
  const digested = css.replace(/url\((?:"(data:(?:[^"\\]|\\.)*)"|'(data:[^']*)'|(data:(?:[^)\\]|\\.)*))\)/g, (_, ...forms) => {
    const [, type, data] = /^(.*?),([^#]*)/s.exec(forms.find(Boolean).replace(/\\(.)/g, '$1'))
    return `url(${createHash('sha1').update(type.endsWith('base64') ? Buffer.from(data, 'base64') : unescapeBuffer(data)).digest('hex')})`
  })
  return esbuild.transformSync(digested.replace(/data-v-[0-9a-f]+/g, 'data-v').replace(/@charset[^;]*;/g, ''),
    { loader: 'css', minifyWhitespace: true, legalComments: 'none' }).code
}

const tally = new Tally(options.show)
let compared = 0
for (const [name, settings] of Object.entries(packages)) {
  const dir = corpusDirs().find(each => path.basename(each).startsWith(`${name}_`))
  if (!dir) continue
  const { cwd, components } = prepare(name, dir, settings)
  writeFile(cwd, 'esvue.json', JSON.stringify({ alias: settings.alias, preprocess: { less: settings.less, stylus: { import: settings.stylusImports } } }))
  const refused = await buildReference(cwd, components, settings)
  for (const component of refused) {
    tally.add('refused by both', `${cwd}/${component.file}`, bundle(cwd, [component]).status === 0 && 'webpack refuses it, and bundle builds it')
  }
  const accepted = components.filter(component => !refused.includes(component))
  const { status, stderr } = bundle(cwd, accepted)
  if (status !== 0) fail(`${stderr}${cwd} does not build`)
  for (const { file, stem, blocks } of accepted) {
    const [want, got] = ['want', 'got'].map(out => canonical(path.join(cwd, out, `${stem}.css`)))
    tally.add(name, `${cwd}/${file}`, want !== got && firstDifference(want, got))
    if (want) compared += blocks
  }
}
tally.finish(` components; ${compared} blocks gave CSS`)
