// The Node side of a Process: runs the functions of scripts, as lines of JSON on stdin and stdout.
'use strict'
const fs = require('fs')
const { MessageChannel, Worker, receiveMessageOnPort } = require('worker_threads')

/** @typedef {import('./types').Message} Message */

delete process.env.ESVUE_WORKER
// node -e makes these global, and ES modules test for them to learn whether they have been compiled to CommonJS.
for (const name of ['__dirname', '__filename', 'module', 'exports', 'require']) Reflect.deleteProperty(globalThis, name)
// The pipes belong to the protocol, so a tool gets other streams.
let stdin = /** @type {any} */ (null)
Object.defineProperty(process, 'stdin', { get: () => stdin ??= new (require('stream').PassThrough)() })
Object.defineProperty(process, 'stdout', { get: () => process.stderr })

/**
 * Runs in a thread of its own, so that the main one can wait for a line with or without blocking.
 * It also ends a process whose parent is gone, even if a tool is caught in a loop.
 */
function readLines() {
  const { port, arrivals, running, start } = require('worker_threads').workerData
  /** @type {Buffer[]} */
  let partial = []
  /** @param {Buffer} chunk */
  const take = chunk => {
    const end = chunk.lastIndexOf(10)
    if (end >= 0) {
      port.postMessage(Buffer.concat([...partial, chunk.subarray(0, end)]).toString())
      partial = []
      Atomics.add(arrivals, 0, 1)
      Atomics.notify(arrivals, 0)
    }
    partial.push(chunk.subarray(end + 1))
  }
  const stop = () => process.kill(process.pid, 'SIGKILL')
  take(Buffer.from(start))
  new (require('net').Socket)({ fd: 0, writable: false }).on('data', take).on('end', stop).on('error', stop)

  // While results are held back, Go cannot tell which request is running, and would blame a hang on another.
  let last = 0
  setInterval(() => {
    if (running[0] && running[0] === last) require('fs').writeSync(2, `\x1eesvue${last}\n`)
    last = running[0]
  }, 200)
}

/** Reads the first line here, so that its tool can load while the thread starts. */
function readFirstLine() {
  const chunks = []
  for (;;) {
    const chunk = Buffer.allocUnsafe(1 << 16)
    const size = fs.readSync(0, chunk, 0, chunk.length, null)
    if (size === 0) process.exit(0)
    const end = chunk.subarray(0, size).indexOf(10)
    chunks.push(chunk.subarray(0, end < 0 ? size : end))
    if (end >= 0) return { line: Buffer.concat(chunks).toString(), rest: chunk.subarray(end + 1, size) }
  }
}

/** How many requests have arrived and not yet started. */
let backlog = 0
/** With more than this, results are sent in batches. Waking Go for each would cost a tenth of a build. */
const longBacklog = 8
const batchMilliseconds = 10
let unsent = ''
let lastSent = 0

/** @type {(message: object, mayWait?: boolean) => void} */
function send(message, mayWait) {
  unsent += `\x1eesvue${JSON.stringify(message)}\n`
  if (!mayWait || backlog <= longBacklog || performance.now() - lastSent > batchMilliseconds) flush()
}

function flush() {
  const data = Buffer.from(unsent)
  unsent = ''
  lastSent = performance.now()
  running[0] = 0
  for (let at = 0; at < data.length;) {
    try {
      at += fs.writeSync(1, data, at)
    } catch (/** @type {any} */ error) {
      // A write can fail to block once a tool's child has opened the pipe as a stream.
      if (error.code !== 'EAGAIN') process.exit(0)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)
    }
  }
}

const first = readFirstLine()
const { port1: port, port2 } = new MessageChannel()
const arrivals = new Int32Array(new SharedArrayBuffer(4))
/** The ID of the request that is running, while the results of earlier ones are held back. */
const running = new Int32Array(new SharedArrayBuffer(4))
const workerData = { port: port2, arrivals, running, start: first.rest }
new Worker(`(${readLines})()`, { eval: true, execArgv: [], stdout: true, stderr: true, workerData, transferList: [port2] }).unref()

/** @type {Record<string, any>} */
const scripts = {}
const shared = {}
/** @type {Map<number, (answer: Message) => void>} */
const questions = new Map()
let lastQuestion = 0

/**
 * Hands over each answer at once. A request waits until no other function is in the middle of a callSync.
 * @param {string} lines
 */
function receive(lines) {
  for (const line of lines.split('\n')) {
    /** @type {Message} */
    const message = JSON.parse(line)
    if (message.question) {
      questions.get(message.question)?.(message)
      questions.delete(message.question)
    } else {
      backlog++
      setImmediate(run, message)
    }
  }
}

/**
 * @param {number} id of the request
 * @returns {import('./types').Go}
 */
function goFor(id) {
  /** @type {(name: string, value: any, onAnswer: (answer: Message) => void) => number} */
  const ask = (name, value, onAnswer) => {
    const question = ++lastQuestion
    send({ id, question, name, value })
    questions.set(question, onAnswer)
    return question
  }
  /** @param {Message} answer */
  const open = answer => {
    if (answer.error) throw new Error(answer.error)
    return answer.value
  }
  return {
    shared,
    call: (name, params) => new Promise(resolve => ask(name, params, resolve)).then(open),
    callSync(name, params) {
      let answer = /** @type {any} */ (null)
      const question = ask(name, params, message => { answer = message })
      while (questions.has(question)) {
        const seen = Atomics.load(arrivals, 0)
        const next = receiveMessageOnPort(port)
        if (next) receive(next.message)
        else Atomics.wait(arrivals, 0, seen)
      }
      return open(answer)
    },
  }
}

/** @param {any} error */
function describe(error) {
  const described = { message: String(error?.message ?? error), stack: String(error?.stack ?? '') }
  try {
    return { ...described, fields: JSON.parse(JSON.stringify({ ...error })) }
  } catch {
    return described
  }
}

/**
 * Optimizing a tool takes V8 as much CPU as running it does, and less inlining saves a quarter of the whole.
 * The other flags suit garbage that lives for one call. V8 ignores a flag that it has dropped.
 */
const v8Flags = '--max-inlined-bytecode-size=100 --max-inlined-bytecode-size-cumulative=200 --no-allocation-site-pretenuring --semi-space-growth-factor=16'

/** @param {Message} request */
async function run({ id, script, source, function: name, params }) {
  backlog--
  if (backlog <= longBacklog) flush()
  if (unsent) running[0] = id
  try {
    if (source) {
      const module = { exports: {} }
      // Direct eval keeps import() working, which it does not in every Node's Function constructor.
      // oxlint-disable-next-line no-eval
      eval(`(function (module, exports, require) {${source}\n})\n//# sourceURL=esvue:${script}`)(module, module.exports, require)
      scripts[script] = module.exports
    }
    send({ id, value: await scripts[script][name](params, goFor(id)) }, true)
  } catch (error) {
    send({ id, error: describe(error) })
  }
  // Once a flag has changed, Node compiles its own modules afresh. So the first call loads its tool before that.
  if (id === 1) require('v8').setFlagsFromString(v8Flags)
}

process.on('exit', flush)
port.on('message', receive)
receive(first.line)
