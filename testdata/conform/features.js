// Times each feature on generated projects of one component and of many, beside Vite, the
// fastest peer in race.js. Rebuilds are beside the peers that can rebuild a bundle.
import path from 'node:path'
import { parseArgs } from 'node:util'
import { buildBinary, fail, freshDir, goBuild, here, median, run } from './lib/common.js'
import { kinds, writeProject } from './lib/synthetic.js'
import { compete, peerCommand } from './lib/timing.js'

const { values: options, positionals } = parseArgs({ allowPositionals: true, options: {
  counts: { type: 'string', default: '1,10000' },
  runs: { type: 'string' },
  'ours-only': { type: 'boolean' },
} })
const binary = buildBinary()

const library = ['src/main.js', '--format=esm', '--external:vue']
// mustHold names a part of our output, and text that shows that the feature was really on.
const features = {
  ...Object.fromEntries(Object.keys(kinds).map(kind => [kind, { kind, flags: library }])),
  sourcemap: { kind: 'plain', flags: [...library, '--sourcemap'], mustHold: ['maps', 'C0.vue'] },
  server: { kind: 'plain', flags: [...library, '--platform=node'], mustHold: ['js', '_ssrNode'] },
  app: { kind: 'plain', flags: [], app: true },
}

// A peer takes up to minutes on a large project, so that gets one run unless more are asked for.
const isSmall = count => count < 1000
const runs = count => Number(options.runs ?? (isSmall(count) ? 3 : 1))

const distinct = (text, prefix) => new Set(text.match(new RegExp(`${prefix}-\\d+-`, 'g'))).size
const round = (value, digits = 0) => Number(value.toFixed(digits))

function timeBuilds(name, count) {
  const { kind, flags, app, mustHold } = features[name]
  const command = out => [binary, ...flags, '--log-level=error', `--outdir=${out}`]
  const results = compete(writeProject(kind, count, { app }), [
    { name: 'ours', fast: isSmall(count), command },
    { name: 'cached', fast: true, command, cache: freshDir('cache-kept') },
    ...options['ours-only'] ? [] : [{ name: 'vite', command: peerCommand('vite', name) }],
  ], runs(count))

  for (const [entrant, { js, css }] of Object.entries(results)) {
    // A server build may carry its styles in the script.
    const styled = distinct(name === 'server' ? js + css : css, '\\.style')
    if (distinct(js, 'text') !== count || styled !== count) throw new Error(`the output of ${entrant} lacks components or their styles`)
  }
  const { ours, cached, vite } = results
  if (mustHold && !ours[mustHold[0]].includes(mustHold[1])) throw new Error(`our output lacks ${mustHold[1]}`)
  return {
    ms: round(ours.ms, 1), 'cached ms': round(cached.ms, 1), 'peak MB': round(ours.megabytes),
    ...vite && { peer: 'vite', 'peer ms': round(vite.ms), 'peer MB': round(vite.megabytes), speedup: round(vite.ms / ours.ms, 1) },
  }
}

function timeRebuilds(count) {
  const edits = String(2 + 3 * runs(count))
  const time = (program, ...args) => median(JSON.parse(run(program, args, { cwd: writeProject('plain', count) })))
  const driver = goBuild('./testdata/conform/drivers/rebuild')
  const ms = time(driver, '-edits', edits)
  const ours = { ms: round(ms, 1), 'floor ms': round(time(driver, '-edits', edits, '-floor'), 1) }
  if (options['ours-only']) return ours
  const peers = ['rspack', 'esbuild-vue'].map(peer => ({ peer, ms: time('node', path.join(here, 'lib/rebuild.js'), peer, edits) }))
  const [best] = peers.toSorted((a, b) => a.ms - b.ms)
  return { ...ours, peer: best.peer, 'peer ms': round(best.ms, 1), speedup: round(best.ms / ms, 1) }
}

const known = [...Object.keys(features), 'rebuild']
if (!positionals.every(name => known.includes(name))) fail(`the features are: ${known.join(' ')}`)

for (const count of options.counts.split(',').map(Number)) {
  const rows = {}
  for (const name of positionals.length ? positionals : known) {
    try {
      rows[name] = name === 'rebuild' ? timeRebuilds(count) : timeBuilds(name, count)
      console.error(`${name} on ${count}: ${JSON.stringify(rows[name])}`)
    } catch (error) {
      console.log(`FAIL ${name} on ${count}: ${error.message}`)
      process.exitCode = 1
    }
  }
  console.log(`${count} ${count === 1 ? 'component' : 'components'}`)
  console.table(rows)
}
