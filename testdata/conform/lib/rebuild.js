// node rebuild.js NAME EDITS: edits one component again and again under a peer, and prints the
// milliseconds that each rebuild took. drivers/rebuild does the same for esvue.
import fs from 'node:fs'
import path from 'node:path'
import { require } from './common.js'
import { esbuildVueOptions, rspackCompiler } from './peers.js'

const [name, edits] = process.argv.slice(2)
const edited = path.resolve('src/d0/C0.vue')
const outdir = path.resolve('out')

// Each makes the first build, and gives a function that saves an edit and answers with the rebuild's time.
const saveAndRebuild = await {
  async 'esbuild-vue'() {
    const context = await require('esbuild').context({ ...esbuildVueOptions(outdir), minify: false })
    await context.rebuild()
    return async text => {
      fs.writeFileSync(edited, text)
      const start = performance.now()
      await context.rebuild()
      return performance.now() - start
    }
  },
  // Rspack is incremental only in watch mode. The time that it takes to notice a save is not counted.
  async rspack() {
    const compiler = await rspackCompiler(outdir, { mode: 'development' })
    let start, finished
    const nextBuild = () => new Promise(resolve => { finished = resolve })
    const first = nextBuild()
    compiler.hooks.watchRun.tap('timer', () => { start = performance.now() })
    compiler.watch({}, (error, stats) => {
      if (error || stats.hasErrors()) throw error ?? new Error(stats.toString('errors-only'))
      finished(performance.now() - start)
    })
    await first
    return async text => {
      await new Promise(resolve => setTimeout(resolve, 1000)) // for the watcher to settle
      const next = nextBuild()
      fs.writeFileSync(edited, text)
      return next
    }
  },
}[name]()

const original = fs.readFileSync(edited, 'utf8')
const times = []
for (let i = 0; i < Number(edits); i++) {
  times.push(await saveAndRebuild(original.replace('text-0-', `edit-${i}-`)))
  if (!fs.readFileSync(path.join(outdir, 'main.js'), 'utf8').includes(`edit-${i}-`)) throw new Error(`edit ${i} is not in the output`)
}
fs.writeFileSync(edited, original)
console.log(JSON.stringify(times))
process.exit(0)
