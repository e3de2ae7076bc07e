// Pug 2 and 3. Pug writes no source map, but its debug code tracks the line, which gives marks.
'use strict'
const path = require('path')

// What a template's code would have to name to get a different value on another run.
const impure = /\b(Date|random|process|require|global|globalThis)\b/

// The tokens of a template that runs no code. In Vue nearly all are such, and their expressions are strings.
const plainTokens = new Set(`tag id class start-attributes end-attributes text text-html newline indent outdent eos comment
  dot start-pipeless-text end-pipeless-text start-pug-interpolation end-pug-interpolation : slash`.split(/\s+/))
const plainString = /^\s*("[^"\\\r\n]*"|'[^'\\\r\n]*')\s*$/

/** @param {any} token */
const isPlain = ({ type, val }) => type === 'attribute' ? val === true || plainString.test(val) : plainTokens.has(type)

/** @type {import('./types').Script} */
module.exports = (task, find) => {
  const pug = require(task.package)
  const served = new Map()
  /** @type {{offset: number, line: number, path: string}[]} */
  const marks = []
  let volatile = false
  let plain = true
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
      plain &&= tokens.every(isPlain)
      return tokens
    },
    // These two spare Pug from parsing JavaScript, which is a fifth of its time.
    lex: { isExpression: (/** @type {any} */ _, /** @type {string} */ code) => plainString.test(code) },
    /** @type {(tree: any, options: any) => any} */
    preCodeGen(tree, options) {
      options.self = plain // with no variables to find, it need not look for any
      return tree
    },
    /** @param {string} js */
    postCodeGen(js) {
      volatile ||= impure.test(js.replace(/"(?:[^"\\\n]|\\.)*"/g, ''))
      return js.replace(/(?<=^|locals \|\| \{\};);pug_debug_line = \d+;.*;$/gm, '$&pug_mark(pug_html.length, pug_debug_line, pug_debug_filename);')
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
