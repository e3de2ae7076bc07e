// Times whole processes, from start to exit.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { freshDir, goBuild, here, median } from './common.js'

const measure = goBuild('./testdata/conform/drivers/measure')

export const peerCommand = (name, ...rest) => out => ['node', path.join(here, 'lib/peer.js'), name, out, ...rest]

function buildOnce(cwd, { name, command, cache = freshDir('cache-empty') }) {
  const out = freshDir('out')
  // Where os.UserCacheDir looks: on macOS that is under HOME.
  const cacheEnv = process.platform === 'darwin' ? { HOME: cache } : { XDG_CACHE_HOME: cache }
  const env = { ...process.env, NODE_ENV: 'production', ...cacheEnv }
  const { status, stdout, stderr } = spawnSync(measure, command(out), { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 })
  if (status !== 0) throw new Error(`${name} does not build ${cwd}:\n${stderr.slice(0, 4000)}`)
  const names = fs.readdirSync(out, { recursive: true }).sort()
  const read = pattern => names.filter(name => pattern.test(name)).map(name => fs.readFileSync(path.join(out, name), 'utf8')).join('')
  return { ...JSON.parse(stdout), output: { js: read(/\.m?js$/), css: read(/\.css$/), maps: read(/\.map$/) } }
}

// Builds the project in cwd with each entrant, and gives the median ms and megabytes and the last output of each, by name.
// An entrant has a name and a command(outdir). It starts with an empty disk cache, unless it names a cache folder.
// A fast one gets a run to warm up, and three runs to each of the others'.
export function compete(cwd, entrants, rounds) {
  const runs = new Map(entrants.map(entrant => [entrant, []]))
  const outputs = new Map()
  const fast = entrants.filter(entrant => entrant.fast)
  for (const entrant of fast) buildOnce(cwd, entrant)
  // Entrants take turns, a run at a time, so that a noisy spell hits them all.
  for (let round = 0; round < rounds; round++) {
    for (const entrant of [...fast, ...fast, ...entrants]) {
      const { output, ...figures } = buildOnce(cwd, entrant)
      runs.get(entrant).push(figures)
      outputs.set(entrant, output)
    }
  }
  return Object.fromEntries(entrants.map(entrant => [entrant.name, {
    ms: median(runs.get(entrant).map(run => run.ms)),
    megabytes: median(runs.get(entrant).map(run => run.megabytes)),
    ...outputs.get(entrant),
  }]))
}
