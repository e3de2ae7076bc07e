// Builds each small project in plugin/app/testdata/projects with the tool that its header names and with esvue,
// and checks in Chromium that both give what the header says. That folder's README describes the archives.
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import { createRequire } from 'node:module'
import os from 'node:os'
import path from 'node:path'
import { isDeepStrictEqual, parseArgs } from 'node:util'
import { buildBinary, fail, project, run, Tally, writeFile } from './lib/common.js'

const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, keep: { type: 'boolean' }, show: { type: 'string', default: '100' } },
})
const archives = path.join(project, 'plugin/app/testdata/projects')
const packagesOf = folder => fs.realpathSync(path.join(project, folder, 'node_modules'))
const references = packagesOf('testdata/references')

// A name with a slash is the path of an archive, and one that ends in * stands for all that start so.
function selectArchives() {
  const all = fs.readdirSync(archives).filter(name => name.endsWith('.txtar')).sort()
  return (names.length ? names : ['*']).flatMap(name => {
    if (name.includes('/')) return [name]
    const found = all.filter(file => name.endsWith('*') ? file.startsWith(name.slice(0, -1)) : file === `${name}.txtar`)
    if (!found.length) fail(`there is no project ${name}`)
    return found.map(file => path.join(archives, file))
  })
}

function readArchive(file) {
  const [header, ...parts] = fs.readFileSync(file, 'utf8').split(/^-- (.+) --\n/m)
  const files = {}
  while (parts.length) files[parts.shift()] = parts.shift()
  const pkg = JSON.parse(files['package.json'])
  const ranges = { ...pkg.dependencies, ...pkg.devDependencies }
  return {
    want: JSON.parse(header), files, pkg,
    settings: JSON.parse(files['esvue.json']?.replace(/^\s*\/\/.*/gm, '') ?? '{}'),
    major: name => Number(ranges[name]?.match(/\d+/)?.[0]),
    hasConfig: Object.keys(files).some(name => /^(vite|vue|webpack)\.config\./.test(name)),
  }
}

function link(dir, name, target) {
  const place = path.join(dir, 'node_modules', name)
  if (fs.existsSync(place) || !fs.existsSync(target)) return
  fs.mkdirSync(path.dirname(place), { recursive: true })
  fs.symlinkSync(target, place)
}

function linkAll(dir, installed) {
  for (const name of fs.readdirSync(installed).filter(name => !name.startsWith('.'))) {
    const inner = name.startsWith('@') ? fs.readdirSync(path.join(installed, name)).map(child => `${name}/${child}`) : [name]
    for (const each of inner) link(dir, each, path.join(installed, each))
  }
}

function unpack(app, dir, withTools) {
  for (const [name, text] of Object.entries(app.files)) writeFile(dir, name, text)
  if (withTools) for (const name of ['vite', 'typescript']) link(dir, name, path.join(references, `${name}-${app.major(name)}`))
  if (app.major('vue') === 3) linkAll(dir, packagesOf('testdata/vue3'))
  linkAll(dir, packagesOf('testdata'))
  if (withTools) linkAll(dir, references)
}

// What each reference runs, and the config that stands for a project's esvue.json.
const tools = {
  vite: {
    command: 'vite build',
    config: (app, { publicPath, alias, define }) => ['vite.config.mjs', `
      import vue from '@vitejs/plugin-vue${app.major('vue') === 3 ? '' : '2'}'
      export default { plugins: [vue()], base: ${publicPath}, define: ${define}, resolve: { alias: ${alias} } }`],
  },
  'vue-cli': {
    command: 'vue-cli-service build',
    config: (app, { publicPath, alias, define }) => ['vue.config.cjs', `
      module.exports = {
        publicPath: ${publicPath}, productionSourceMap: false, parallel: false,
        configureWebpack: { resolve: { alias: ${alias} }, plugins: [new (require('webpack').DefinePlugin)(${define})] },
        chainWebpack(config) {
          config.plugins.delete('fork-ts-checker')
          if (${app.major('typescript') === 4}) for (const rule of ['ts', 'tsx']) {
            config.module.rule(rule).use('ts-loader').tap(options => ({ ...options, compiler: 'typescript-4' }))
          }
        },
      }`],
  },
  webpack: {
    command: 'webpack --mode production',
    config: (app, { publicPath, alias, define }) => ['webpack.config.cjs', `
      const { VueLoaderPlugin } = require('@vue/vue-loader-v15')
      const Page = require('html-webpack-plugin')
      module.exports = {
        entry: './src/main', output: { publicPath: ${publicPath} },
        resolve: { alias: ${alias}, extensions: ['.js', '.vue', '.json'] },
        module: { rules: [
          { test: /\\.vue$/, loader: '@vue/vue-loader-v15' },
          { test: /\\.css$/, use: ['vue-style-loader', { loader: 'css-loader', options: { esModule: false } }] },
          { test: /\\.(png|jpe?g|gif|svg|woff2?)$/, type: 'asset/resource' },
        ] },
        plugins: [
          new VueLoaderPlugin(), new (require('webpack').DefinePlugin)(${define}),
          new Page(${JSON.stringify('index.html' in app.files ? { template: 'index.html' } : {})}),
        ],
      }`],
  },
}

function referenceCommand(app, dir) {
  const tool = tools[app.want.reference] ?? fail(`there is no reference ${app.want.reference}`)
  unpack(app, dir, true)
  const programs = { vite: 'vite/bin/vite.js', 'vue-cli-service': '@vue/cli-service/bin/vue-cli-service.js', webpack: 'webpack/bin/webpack.js' }
  for (const [name, file] of Object.entries(programs)) link(dir, `.bin/${name}`, path.join(dir, 'node_modules', file))
  if (!app.hasConfig) {
    const { publicPath = '/', alias, define = {} } = app.settings
    const aliases = Object.entries({ '@': './src', ...alias }).map(([key, to]) => [key, to.startsWith('.') ? path.join(dir, to) : to])
    const values = { publicPath: JSON.stringify(publicPath), alias: JSON.stringify(Object.fromEntries(aliases)), define: JSON.stringify(define) }
    writeFile(dir, ...tool.config(app, values))
  }
  return ['sh', '-c', app.pkg.scripts?.build ?? tool.command]
}

function ownCommand(app, dir) {
  unpack(app, dir, app.hasConfig)
  return [binary]
}

const types = { '.html': 'text/html; charset=utf-8', '.js': 'text/javascript', '.mjs': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml', '.wasm': 'application/wasm' }

// Serves dist at base, and returns the awaited window.result of its page with the errors that the page logged.
async function visit(dist, base) {
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost')
    try {
      const name = path.normalize(decodeURIComponent(pathname)).replace(/\/$/, '/index.html')
      const content = fs.readFileSync(path.join(dist, name.startsWith(base) ? name.slice(base.length) : ''))
      response.writeHead(200, { 'content-type': types[path.extname(name)] ?? 'application/octet-stream' }).end(content)
    } catch {
      response.writeHead(404).end()
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const page = await browser.newPage()
  const errors = []
  page.on('pageerror', error => errors.push(error.message))
  page.on('requestfailed', request => errors.push(`no answer from ${request.url()}`))
  try {
    await page.goto(`http://127.0.0.1:${server.address().port}${base}`)
    await page.waitForFunction(() => 'result' in window, null, { timeout: 8000 })
    const text = await page.evaluate(async () =>
      JSON.stringify(await Promise.race([window.result, new Promise(resolve => setTimeout(resolve, 20000, 'the result never settled'))])))
    return { result: JSON.parse(text ?? '"no result"'), errors }
  } catch (error) {
    return { result: 'no result', errors: [...errors, error.message.split('\n')[0]] }
  } finally {
    await page.close()
    server.close()
  }
}

// Returns how a build falls short of the project's header, or nothing.
async function check({ want }, dir, [command, ...args], isOurs) {
  const env = { ...process.env, ...want.env, PATH: `${dir}/node_modules/.bin:${process.env.PATH}` }
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: dir, env, encoding: 'utf8', timeout: 300000 })
  if (want.error) {
    if (status === 0) return 'builds, and should not'
    return isOurs && !stderr.includes(want.error.replace(/^\S+:\d+:\d+: /, '')) && `fails with another error: ${stderr}`
  }
  if (status !== 0) return `does not build: ${(stdout + stderr).trim().slice(-1500)}`
  const dist = path.join(dir, 'dist')
  for (const entry of fs.readdirSync(dist, { recursive: true, withFileTypes: true }).filter(entry => entry.isFile())) {
    const content = fs.readFileSync(path.join(entry.parentPath, entry.name))
    const leaked = want.outputLacks?.find(text => content.includes(text))
    if (leaked) return `${entry.name} holds ${JSON.stringify(leaked)}`
  }
  if (!('result' in want)) return
  const { result, errors } = await visit(dist, want.base ?? '/')
  return !isDeepStrictEqual(result, want.result) && [`want ${JSON.stringify(want.result)}`, `got  ${JSON.stringify(result)}`, ...errors.slice(0, 3)].join('\n  ')
}

const selected = selectArchives()
const binary = options.only === 'reference' ? '' : buildBinary()
const browser = await createRequire(`${references}/`)('playwright-core').chromium.launch({
  executablePath: process.env.CHROMIUM ?? run('which', ['chromium']).trim(),
  args: ['--disable-background-networking', '--disable-component-update', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
})
// Outside the repository, so that no tool finds a package.json or node_modules above the project.
const work = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'esvue-projects-')))
const tally = new Tally(options.show)
try {
  for (const file of selected) {
    const name = path.basename(file, '.txtar')
    const app = readArchive(file)
    if (options.only !== 'esvue' && app.want.reference !== 'none') {
      const dir = path.join(work, name, 'reference')
      tally.add(app.want.reference, `${name}: ${app.want.rule}`, await check(app, dir, referenceCommand(app, dir), false))
    }
    if (options.only !== 'reference') {
      const dir = path.join(work, name, 'esvue')
      tally.add('esvue', `${name}: ${app.want.rule}`, await check(app, dir, ownCommand(app, dir), true))
    }
  }
} finally {
  await browser.close()
  if (options.keep) console.log(`the builds are in ${work}`)
  else fs.rmSync(work, { recursive: true })
}
tally.finish()
