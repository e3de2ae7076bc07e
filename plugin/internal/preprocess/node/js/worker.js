// The Node side of the worker: runs one task at a time, as lines of JSON on stdin and stdout.
// All reads block, since the tools want their imports synchronously.
'use strict'
const fs = require('fs')
const { Worker } = require('worker_threads')

delete process.env.ESVUE_WORKER
Object.defineProperty(process, 'stdout', { get: () => process.stderr })

// The end of stdin stops an idle process. This thread stops one that is caught in a tool's loop.
new Worker(`const parent = ${process.ppid}
  setInterval(() => {
    try { if (process.ppid === parent && process.kill(parent, 0)) return } catch {}
    process.kill(process.pid, 'SIGKILL')
  }, 500)`, { eval: true, execArgv: [], stdout: true, stderr: true }).unref()

/**
 * Repeats a read or write that would block, which happens once a tool has opened the pipe as a stream.
 * @param {() => number} transfer
 */
function blocking(transfer) {
  for (;;) {
    try {
      return transfer()
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') process.exit(0)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)
    }
  }
}

const buffer = Buffer.allocUnsafe(1 << 16)

// Go sends one message and waits, so a line ends where a read does.
function receive() {
  const chunks = []
  for (;;) {
    const size = blocking(() => fs.readSync(0, buffer, 0, buffer.length, null))
    if (size === 0) process.exit(0)
    chunks.push(Buffer.from(buffer.subarray(0, size)))
    if (buffer[size - 1] === 10) return JSON.parse(Buffer.concat(chunks).toString())
  }
}

/** @param {object} message */
function send(message) {
  const data = Buffer.from(`\x1eesvue${JSON.stringify(message)}\n`)
  for (let at = 0; at < data.length;) at += blocking(() => fs.writeSync(1, data, at))
}

/** @type {import('./types').Find} */
function find(rule, name, from) {
  send({ call: { rule, name, from } })
  const { files, error } = receive()
  if (error) throw new Error(error)
  return files
}

async function serve() {
  /** @type {Record<string, {exports?: any}>} */
  const scripts = {}
  for (;;) {
    /** @type {import('./types').Task} */
    const task = receive()
    if (task.source) new Function('module', 'require', task.source)(scripts[task.script] = {}, require)
    let result
    try {
      result = await scripts[task.script].exports(task, find)
    } catch (error) {
      result = { error: { text: `${task.script}: ${error instanceof Error ? error.message : error}` } }
    }
    send({ result })
  }
}

serve()
