// Pug 2 and 3. Pug writes no source map, but its debug code tracks the line, which gives marks.
'use strict'
const path = require('path')

// What a template's code would have to name to get a different value on another run.
const impure = /\b(Date|random|process|require|global|globalThis)\b/

/** @type {import('./types').Script} */
module.exports = (task, find) => {
  const pug = require(task.package)
  const served = new Map()
  /** @type {{offset: number, line: number, path: string}[]} */
  const marks = []
  let volatile = false
  /** @param {string} [file] */
  const name = file => !file || file === task.path ? '' : file
  const plugin = {
    /** @type {(file: string, from: string) => string} */
    resolve(file, from) {
      const wanted = file.trim().replace(/^\//, () => `${task.options.basedir}/`)
      const [found] = find('exact', wanted, [path.dirname(from)])
      if (!found) throw new Error(`cannot find "${file.trim()}"`)
      served.set(found.path, found.code)
      return found.path
    },
    /** @param {string} file */
    read: file => served.get(file),
    /** @param {any[]} tokens */
    postLex(tokens) {
      volatile ||= tokens.some(token => token.type === 'filter') // filters are packages of their own
      return tokens
    },
    /** @param {string} js */
    postCodeGen(js) {
      volatile ||= impure.test(js.replace(/"(?:[^"\\\n]|\\.)*"/g, ''))
      return js.replace(/^;pug_debug_line = \d+;.*;$/gm, '$&pug_mark(pug_html.length, pug_debug_line, pug_debug_filename);')
    },
  }
  /** @type {(offset: number, line: number, file: string) => void} */
  const mark = (offset, line, file) => {
    if (marks[marks.length - 1]?.offset === offset) marks.pop()
    marks.push({ offset, line, path: name(file) })
  }
  try {
    Object.assign(globalThis, { pug_mark: mark })
    // With another doctype, Pug would write v-else as v-else="v-else".
    const code = pug.compile(task.code, { filename: task.path, doctype: 'html', compileDebug: true, plugins: [plugin] })(task.options.data ?? {})
    let [units, bytes] = [0, 0]
    for (const each of marks) {
      bytes += Buffer.byteLength(code.slice(units, each.offset))
      units = each.offset
      each.offset = bytes
    }
    return { code, marks, volatile }
  } catch (/** @type {any} */ error) {
    if (error.msg) return { error: { text: error.msg, path: name(error.filename), line: error.line, column: (error.column || 1) - 1 } }
    const missing = /^(.*)\n {4}at (.*) line (\d+)$/s.exec(error.message)
    if (missing) return { error: { text: missing[1], path: name(missing[2]), line: Number(missing[3]) } }
    return { error: { ...marks.pop(), text: error.message.split('\n\n').pop() } }
  }
}
