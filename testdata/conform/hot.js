// Edits one component of a large running app, under `bundle serve` and under
// Vite, and times each save until Chromium shows it.
import { spawn } from 'node:child_process'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { buildBinary, here, median, require, run } from './lib/common.js'

const { values: options } = parseArgs({ options: {
  vue: { type: 'string', default: '2' },
  'min-speedup': { type: 'string', default: '0' },
} })
const binary = buildBinary()
const setUp = {
  2: {
    folder: here,
    plugin: '@vitejs/plugin-vue2',
    workload: async () => (await import('./lib/workload.js')).writeWorkload('css', 1),
    mount: "import Vue from 'vue'\nnew Vue({ render: h => h(Counter) }).$mount('#app')",
  },
  3: {
    folder: path.join(here, 'vue3'),
    plugin: '@vitejs/plugin-vue',
    workload: async () => (await import('./vue3/workload.js')).writeWorkload(1),
    mount: "import { createApp } from 'vue'\ncreateApp(Counter).mount('#app')",
  },
}[options.vue]
const { dir } = await setUp.workload()
fs.symlinkSync(path.join(setUp.folder, 'node_modules'), path.join(dir, 'node_modules'), 'junction')
const write = (name, text) => fs.writeFileSync(path.join(dir, name), text)

// The scripts import packages that are not installed, so only templates and styles stay. A template may hold TypeScript.
const emptyScript = script => /^<script[^>]*lang="ts"/.test(script) ? '<script lang="ts">export default {}</script>' : ''
for (const name of fs.readdirSync(path.join(dir, 'src'), { recursive: true }).filter(name => name.endsWith('.vue'))) {
  write(`src/${name}`, fs.readFileSync(path.join(dir, 'src', name), 'utf8').replace(/^<script[^]*<\/script>/m, emptyScript))
}
fs.appendFileSync(path.join(dir, 'src/main.js'), `import Counter from './Counter.vue'\n${setUp.mount}\n`)
write('esvue.json', '{}')
write('index.html', '<!doctype html><html><head></head><body><div id="app"></div><script type="module" src="/src/main.js"></script></body></html>')
write('vite.config.mjs', `import vue from '${setUp.plugin}'\nexport default { plugins: [vue()], cacheDir: '.vite' }\n`)
const saveModule = ({ module }) => write('src/version.js', `export const shared = '${module}'\n`)
const saveComponent = ({ template, style, script }) => write('src/Counter.vue',
  `<template><button id="c" @click="n++" data-template="${template}" :data-script="version" :data-module="shared">{{ n }}</button></template>\n` +
  `<script>import { shared } from './version.js'\nexport default { data: () => ({ n: 0, shared, version: '${script}' }) }</script>\n<style scoped>#c { z-index: ${style}; position: fixed }</style>\n`)

const freePort = () => new Promise(resolve => {
  const server = net.createServer().listen(0, '127.0.0.1', () => {
    const { port } = server.address()
    server.close(() => resolve(port))
  })
})

// Runs in the page; answers with the clock time at which the edit showed.
function shown([kind, value]) {
  const read = button => button && (kind === 'style' ? getComputedStyle(button).zIndex : button.dataset[kind])
  return new Promise((resolve, reject) => {
    const deadline = Date.now() + 10000
    const poll = () => read(document.getElementById('c')) === String(value) ? resolve(Date.now())
      : Date.now() > deadline ? reject(new Error(`a ${kind} edit never showed`)) : setTimeout(poll, 0)
    poll()
  })
}

async function measure(browser, command) {
  const versions = { template: 1, style: 1, script: 1, module: 1 }
  saveModule(versions)
  saveComponent(versions)
  const port = await freePort()
  const [program, ...args] = command(port)
  const started = Date.now()
  const env = { ...process.env, NODE_ENV: undefined } // the workload's compiler has set it to production
  const server = spawn(program, args, { cwd: dir, env, stdio: ['ignore', 'ignore', 'inherit'] })
  const page = await browser.newPage()
  try {
    const url = `http://127.0.0.1:${port}/`
    while (!await fetch(url).then(response => response.ok, () => false)) {
      if (server.exitCode !== null || Date.now() - started > 30000) throw new Error(`${program} does not serve`)
      await sleep(10)
    }
    await page.goto(url, { timeout: 120000 })
    await page.waitForSelector('#c')
    const row = { 'first page ms': Date.now() - started }
    await page.evaluate(() => { window.samePage = true; document.getElementById('c').click() })

    for (const kind of Object.keys(versions)) {
      const save = kind === 'module' ? saveModule : saveComponent
      const times = []
      for (let i = 0; i < 9; i++) {
        versions[kind]++
        const seen = page.evaluate(shown, [kind, versions[kind]])
        await sleep(700)
        const savedAt = Date.now()
        save(versions)
        times.push(await seen - savedAt)
      }
      if (!await page.evaluate(() => window.samePage)) throw new Error(`a ${kind} edit reloaded the page`)
      if (['template', 'style'].includes(kind) && await page.textContent('#c') !== '1') throw new Error(`a ${kind} edit lost the component's state`)
      row[`${kind} ms`] = median(times)
    }
    return row
  } finally {
    server.kill()
    await page.close()
  }
}

const browser = await require('playwright-core').chromium.launch({ executablePath: process.env.CHROMIUM ?? run('which', ['chromium']).trim() })
const rows = {}
try {
  rows.ours = await measure(browser, port => [binary, 'serve', `--port=${port}`])
  rows.vite = await measure(browser, port => ['node', path.join(setUp.folder, 'node_modules/vite/bin/vite.js'), '--host=127.0.0.1', `--port=${port}`])
} finally {
  await browser.close()
}
console.table(rows)
const ratios = Object.keys(rows.vite).map(key => [key.replace(' ms', ''), rows.vite[key] / rows.ours[key]])
console.log(`speed over Vite's: ${ratios.map(([key, ratio]) => `${key} ${ratio.toFixed(1)}x`).join(', ')}`)
if (ratios.some(([, ratio]) => ratio < Number(options['min-speedup']))) process.exitCode = 1
