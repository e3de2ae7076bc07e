// Times whole-process production builds of one project: ours, each peer, and the
// floor, which is esbuild alone on the same components compiled beforehand.
import path from 'node:path'
import { parseArgs } from 'node:util'
import { buildBinary, fail, freshDir, here, require } from './lib/common.js'
import { compete, peerCommand } from './lib/timing.js'

const { values: options } = parseArgs({ options: {
  vue: { type: 'string', default: '2' },
  styles: { type: 'string', default: 'css' },
  copies: { type: 'string', default: '1' },
  runs: { type: 'string', default: '3' },
  peers: { type: 'string' },
  sourcemap: { type: 'boolean' },
  'min-speedup': { type: 'string', default: '0' },
  'min-cached-speedup': { type: 'string', default: '0' },
  'max-floor': { type: 'string', default: 'Infinity' },
} })
const binary = buildBinary()
const esbuild = require.resolve(`@esbuild/${process.platform}-${process.arch}/bin/esbuild`)
const isVue3 = options.vue === '3'
const { writeWorkload } = await import(isVue3 ? './vue3/workload.js' : './lib/workload.js')
const { dir, count } = await writeWorkload(...isVue3 ? [] : [options.styles], Number(options.copies))
const peers = (options.peers ?? (isVue3 ? 'vite,vize' : 'vite,rspack,esbuild-vue,webpack')).split(',').filter(Boolean)
const commandOf = name => isVue3 ? out => ['node', path.join(here, 'vue3/peer.js'), name, out] : peerCommand(name)

const withFlags = (...command) => out => [...command, '--format=esm', '--external:vue', '--external:ext/*', '--log-level=error', `--outdir=${out}`]
const floorCommand = [esbuild, 'floor/main.js', '--bundle', '--minify']
const ourCommand = [binary, 'src/main.js']
const results = compete(dir, [
  { name: 'floor', fast: true, command: withFlags(...floorCommand) },
  { name: 'ours', fast: true, command: withFlags(...ourCommand) },
  { name: 'ours, cached', fast: true, command: withFlags(...ourCommand), cache: freshDir('cache-kept') },
  ...options.sourcemap ? [
    { name: 'floor, maps', fast: true, command: withFlags(...floorCommand, '--sourcemap') },
    { name: 'ours, maps', fast: true, command: withFlags(...ourCommand, '--sourcemap') },
  ] : [],
  ...peers.map(name => ({ name, command: commandOf(name) })),
], Number(options.runs))

const kilobytes = text => Math.round(Buffer.byteLength(text) / 1e3)
console.log(`${count} components in ${dir}`)
console.table(Object.fromEntries(Object.entries(results).map(([name, { ms, megabytes, js, css }]) =>
  [name, { ms: Math.round(ms), 'peak MB': Math.round(megabytes), 'JS kB': kilobytes(js), 'CSS kB': kilobytes(css) }])))

const { ours, floor, 'ours, cached': cached } = results
if (ours.js.length < 0.7 * floor.js.length || ours.css.length < 0.7 * floor.css.length) fail('the output is too small to hold every component')
if (ours.js !== cached.js || ours.css !== cached.css) fail('the cached build differs from the cold one')

const ratio = (a, b) => `${(a / b).toFixed(2)}x`
const versus = name => `${ratio(ours.megabytes, results[name].megabytes)} ${name}'s memory`
console.log(`${ratio(ours.ms, floor.ms)} the floor's time, ${ratio(Buffer.byteLength(ours.js), Buffer.byteLength(floor.js))} its JS, ${versus('floor')}`)
if (ours.ms / floor.ms > Number(options['max-floor'])) process.exitCode = 1

if (options.sourcemap) {
  if (!results['ours, maps'].maps.includes('.vue"')) fail('the source maps name no .vue file')
  const [toOurs, toFloor] = ['ours', 'floor'].map(name => results[`${name}, maps`].ms - results[name].ms)
  console.log(`source maps add ${Math.round(toOurs)} ms, and ${Math.round(toFloor)} ms to the floor: ${ratio(toOurs, toFloor)}`)
}
if (peers.length) {
  const [best] = peers.toSorted((a, b) => results[a].ms - results[b].ms)
  const { ms } = results[best]
  console.log(`${ratio(ms, ours.ms)} ${best}'s speed (${ratio(ms, cached.ms)} cached), ${versus(best)}`)
  if (ms / ours.ms < Number(options['min-speedup']) || ms / cached.ms < Number(options['min-cached-speedup'])) process.exitCode = 1
}
