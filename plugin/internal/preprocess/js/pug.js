// Pug 2 and 3. Pug writes no source map, but its debug code tracks the line, which gives marks.
'use strict'
const path = require('path')
const plain = require('./plain-pug')

// What a template's code would have to name to get a different value on another run.
const impure = /\b(Date|random|process|require|global|globalThis)\b/

/** @type {import('./types').Script} */
module.exports = (task, find) => {
  /** @type {{offset: number, line: number, path?: string}[]} */
  const marks = []
  /** @param {string} [file] */
  const name = file => file === task.path ? undefined : file
  /** @type {(offset: number, line: number, file?: string) => void} */
  const mark = (offset, line, file) => {
    if (marks[marks.length - 1]?.offset === offset) marks.pop()
    marks.push({ offset, line, path: name(file) })
  }
  try {
    return inBytes(plain.render(task, mark), marks)
  } catch {
    marks.length = 0 // Pug runs the template, or says what is wrong with it
  }

  const served = new Map()
  let volatile = false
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
    // This spares Pug from parsing a string to learn that it is an expression.
    lex: { isExpression: (/** @type {any} */ _, /** @type {string} */ code) => plain.plainString.test(code) },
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
  try {
    Object.assign(globalThis, { pug_mark: mark })
    // With another doctype, Pug would write v-else as v-else="v-else".
    const template = require(task.package).compile(task.code, { filename: task.path, doctype: 'html', compileDebug: true, plugins: [plugin] })
    return { ...inBytes(template(task.options.data ?? {}), marks), volatile }
  } catch (/** @type {any} */ error) {
    if (error.msg) return { error: { text: error.msg, path: name(error.filename), line: error.line, column: (error.column || 1) - 1 } }
    const missing = /^(.*)\n {4}at (.*) line (\d+)$/s.exec(error.message)
    if (missing) return { error: { text: missing[1], path: name(missing[2]), line: Number(missing[3]) } }
    return { error: { ...marks.pop(), text: error.message.split('\n\n').pop() } }
  }
}

/**
 * Returns a result whose marks count bytes, as Go does.
 * @type {(code: string, marks: {offset: number}[]) => import('./types').Result}
 */
function inBytes(code, marks) {
  let units = 0
  let bytes = 0
  for (const mark of marks) {
    bytes += Buffer.byteLength(code.slice(units, mark.offset))
    units = mark.offset
    mark.offset = bytes
  }
  return { code, marks }
}
