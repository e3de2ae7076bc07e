// A short cut for Pug templates that run no code, as nearly all do in Vue, where expressions are strings.
//
// Pug would generate JavaScript for one, parse that with Babel to fold its constants, and run it.
// Here Pug's own parser and runtime do the work, in under half the time and without loading Babel.
'use strict'
const { createRequire } = require('module')
const path = require('path')

const plainString = /^\s*("[^"\\\r\n]*"|'[^'\\\r\n]*'|`[^`\\$]*`)\s*$/

/** @param {any} Lexer */
const quicker = Lexer => class extends Lexer {
  /** @type {(name: string, argument: any) => unknown} without the search for plugins, which is a third of its time */
  callLexerFunction(name, argument) { return this[name](argument) }

  /** @param {string} code */
  isExpression(code) { return plainString.test(code) || super.isExpression(code) }
}

/** @type {Map<string, any>} by Pug's folder */
const installs = new Map()

/** @param {string} dir */
function partsOf(dir) {
  if (!installs.has(dir)) {
    const load = createRequire(path.join(dir, 'package.json'))
    installs.set(dir, {
      Lexer: quicker(load('pug-lexer').Lexer),
      Parser: load('pug-parser').Parser,
      stripComments: load('pug-strip-comments'),
      runtime: load('pug-runtime'),
      voidElements: createRequire(load.resolve('pug-code-gen'))('void-elements'),
    })
  }
  return installs.get(dir)
}

/** @type {(runtime: any, attributes: {name: string, val: string | true, mustEscape: boolean}[]) => string} */
function writeAttributes(runtime, attributes) {
  const classes = []
  const escaping = []
  let others = ''
  for (const { name, val, mustEscape } of attributes) {
    if (val === true ? name === 'class' : !plainString.test(val)) throw new Error('not plain')
    const value = val === true || val.trim().slice(1, -1)
    if (name === 'class') {
      classes.push(value)
      escaping.push(mustEscape)
    } else {
      others += runtime.attr(name, name === 'style' ? runtime.style(value) : value, mustEscape, true)
    }
  }
  return runtime.attr('class', runtime.classes(classes, escaping), false, true) + others
}

/**
 * Returns the HTML of a template, and throws if that takes the whole of Pug.
 * @param {import('./types').Task} task
 * @param {(offset: number, line: number) => void} mark is told where each node starts
 */
function render(task, mark) {
  const { Lexer, Parser, stripComments, runtime, voidElements } = partsOf(task.package)
  let html = ''
  /** @param {any} node */
  function write(node) {
    if (node.type === 'Block') return node.nodes.forEach(write)
    mark(html.length, node.line)
    if (node.type === 'Text') {
      html += node.val
    } else if (node.type === 'Comment' || node.type === 'BlockComment') {
      html += `<!--${node.val}`
      node.block?.nodes.forEach(write)
      html += '-->'
    } else {
      const isEmpty = node.selfClosing || voidElements[node.name]
      // Pug writes a doctype before <html>.
      if (node.type !== 'Tag' || node.name === 'html' || node.attributeBlocks.length || isEmpty && node.block.nodes.length) throw new Error('not plain')
      html += `<${node.name}${writeAttributes(runtime, node.attrs)}${node.selfClosing ? '/>' : '>'}`
      write(node.block)
      if (!isEmpty) html += `</${node.name}>`
    }
  }
  write(new Parser(stripComments(new Lexer(task.code).getTokens())).parse())
  return html
}

module.exports = { plainString, render }
