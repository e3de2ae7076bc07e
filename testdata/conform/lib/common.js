// What every check shares: the corpus, the binary under test and the report.
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

export const require = createRequire(import.meta.url)
export const here = fileURLToPath(new URL('..', import.meta.url))
export const project = path.join(here, '../..')
// Everything that is downloaded, built or generated.
export const home = path.join(here, '.cache')

// Unpacks an npm package, without its dependencies, and returns its folder.
export function download(spec) {
  const dir = path.join(home, 'corpus', spec.replace(/[@/]/g, '_'))
  if (!fs.existsSync(dir)) {
    console.error(`downloading ${spec}`)
    const cwd = freshDir('download')
    const tarball = run('npm', ['pack', '--silent', spec], { cwd }).trim().split('\n').at(-1)
    fs.mkdirSync(path.join(cwd, 'package'))
    run('tar', ['-xzf', tarball, '-C', 'package', '--strip-components=1'], { cwd })
    fs.mkdirSync(path.dirname(dir), { recursive: true })
    fs.renameSync(path.join(cwd, 'package'), dir)
  }
  return dir
}

export const corpusDirs = (list = path.join(here, 'corpus.txt')) =>
  fs.readFileSync(process.env.CORPUS ?? list, 'utf8').split('\n').filter(Boolean).map(download)

// Each distinct corpus file with the extension, read with LF line ends.
export function corpus(extension, list) {
  const bySource = new Map()
  for (const dir of corpusDirs(list)) {
    for (const name of fs.readdirSync(dir, { recursive: true }).sort()) {
      const file = path.join(dir, name)
      if (!name.endsWith(extension) || /(^|\/)lib(-vw)?\/.*\.vue$/.test(name) || !fs.statSync(file).isFile()) continue
      const source = fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')
      if (!bySource.has(source)) bySource.set(source, { file, root: dir, name: path.relative(home, file), source })
    }
  }
  return [...bySource.values()]
}

export const isHTML = block => block && !block.src && (!block.lang || block.lang === 'html')

export function freshDir(...parts) {
  const dir = path.join(home, 'work', ...parts)
  fs.rmSync(dir, { recursive: true, force: true })
  fs.mkdirSync(dir, { recursive: true })
  return dir
}

export function writeFile(dir, name, text) {
  fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true })
  fs.writeFileSync(path.join(dir, name), text)
}

// Builds one of the repository's Go commands and returns its path.
export function goBuild(command) {
  const binary = path.join(home, 'bin', path.basename(command))
  const { status, stderr } = spawnSync('go', ['build', '-o', binary, command], { cwd: project, encoding: 'utf8' })
  if (status !== 0) fail(`${stderr}${command} does not build`)
  return binary
}

export const buildBinary = () => process.env.BUNDLE ?? goBuild('./cmd/bundle')

export const run = (command, args, options) =>
  execFileSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 30, stdio: 'pipe', ...options })

export const median = values => values.toSorted((a, b) => a - b)[values.length >> 1]

export function fail(message) {
  console.log(message)
  process.exit(1)
}

export function firstDifference(want, got) {
  let at = 0
  while (at < want.length && want[at] === got[at]) at++
  const around = text => JSON.stringify(text.slice(Math.max(0, at - 60), at + 100))
  return `want ${around(want)}\n  got  ${around(got)}`
}

// Hides the three ways in which generated code may differ from Vue's; the README gives the reasons.
export function withoutAllowedDifferences(code, template) {
  const keyed = code.replace(/,null,false,\d+(e\d)?/g, template.includes('v-else') ? '' : ',null,false,KEY')
  return /(@|v-on:)[^=\s]+="[^"(]*\([^"]*\(/.test(template) ? keyed.replaceAll('return ', '') : keyed
}

// Counts results by group, prints the first failures and exits 1 if there is any.
export class Tally {
  groups = new Map()
  failures = 0
  constructor(show) { this.show = Number(show) }
  add(group, name, problem) {
    const count = this.groups.get(group) ?? { passed: 0, total: 0 }
    this.groups.set(group, count)
    count.total++
    if (!problem) count.passed++
    else if (this.failures++ < this.show) console.log(`FAIL ${group}: ${name}\n  ${problem}`)
  }
  finish(extra = '') {
    console.log([...this.groups].map(([group, c]) => `${group} ${c.passed}/${c.total}`).join(', ') + extra)
    if (this.failures || !this.groups.size) process.exitCode = 1
  }
}
