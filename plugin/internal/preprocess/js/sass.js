// Sass compiled to JavaScript. Files are named by the URLs that Go gives them.
'use strict'
const path = require('path')
const { fileURLToPath } = require('url')

const importItem = /"[^"\n]*"|'[^'\n]*'|[^\s"',;]+/g
const importRule = new RegExp(`(@import|@use|@forward)([ \\t]*)((?:${importItem.source})(?:\\s*,\\s*(?:${importItem.source}))*)(\\s+as\\b)?`, 'g')

/** @typedef {import('./types').Result} Result */
/** @typedef {import('./types').Message} Message */

/** @type {import('./types').Script} */
module.exports = (task, find) => {
  const sass = require(task.package)
  return (sass.compileString ? modern : legacy)(sass, task, find)
}

/**
 * @param {string} text
 * @param {any} span
 * @returns {Message}
 */
const message = (text, span) => ({ text, ...span && { path: String(span.url), line: span.start.line + 1, column: span.start.column } })

/**
 * @param {any} sass
 * @param {import('./types').Task} task
 * @param {import('./types').Find} find
 * @returns {Result}
 */
function modern(sass, task, find) {
  /** @type {Message[]} */
  const warnings = []
  const loaded = new Map()
  const importer = {
    /** @param {string} url */
    canonicalize(url) {
      const [file] = find('sass', url, [''])
      if (!file) return null
      const canonical = new URL(file.path)
      loaded.set(canonical.host, { contents: file.code, syntax: file.syntax, sourceMapUrl: canonical })
      return canonical
    },
    /** @param {URL} url */
    load: url => loaded.get(url.host),
  }
  try {
    const { css, sourceMap } = sass.compileString(task.code, {
      url: new URL(task.options.url),
      syntax: task.options.syntax,
      importer: { canonicalize: () => null, load: () => null }, // so that every import counts as a quiet dependency
      importers: [importer],
      sourceMap: task.sourceMap,
      charset: false,
      quietDeps: true,
      logger: {
        /** @type {(text: string, options: any) => void} */
        warn(text, { deprecation, span }) {
          if (span && (!deprecation || text.includes('It will be omitted'))) warnings.push(message(text, span))
        },
        /** @type {(text: string, options: any) => void} */
        debug(text, { span }) {
          warnings.push(message(text, span))
        },
      },
    })
    return { code: css, mappings: sourceMap?.mappings, sources: sourceMap?.sources, warnings }
  } catch (/** @type {any} */ error) {
    if (!error.span) throw error
    return { error: message(error.sassMessage.replace(/^Error: /, ''), error.span) }
  }
}

/**
 * The API before Sass 1.45.
 * @param {any} sass
 * @param {import('./types').Task} task
 * @param {import('./types').Find} find
 * @returns {Result}
 */
function legacy(sass, task, find) {
  /** @type {Map<string, import('./types').File & {linked?: string}>} */
  const served = new Map()
  /** @param {string} name */
  const urlOf = name => served.get(path.basename(name))?.path ?? ''
  // This API names a served file by the import as written, and reads absolute paths unseen.
  // So each import is rewritten beforehand to a name for its file. Only a name that starts
  // with "file" can have the indented syntax, and one that ends in .css would not be loaded.
  /** @type {(code: string, from: string) => string} */
  const link = (code, from) => code.replace(importRule, (_, keyword, space, list, alias = '') => {
    const linked = list.replace(importItem, (/** @type {string} */ item) => {
      const name = item.replace(/^["']|["']$/g, '')
      const file = keyword === '@import' && /\.css$|^url\(|^(https?:)?\/\//.test(name) ? undefined : findQuietly(name, from)
      if (!file) return item
      const url = `file-${new URL(file.path).host}.${file.syntax === 'indented' ? 'sass' : 'scss'}`
      if (!served.has(url)) served.set(url, file)
      return keyword === '@use' && !alias ? `"${url}" as ${path.basename(name).replace(/^[_~]|\..*/g, '')}` : `"${url}"`
    })
    return keyword + space + linked + alias
  })
  /** @type {(name: string, from: string) => import('./types').File | undefined} */
  function findQuietly(name, from) {
    try {
      return find('sass', name, [from])[0]
    } catch {
      return undefined // the import may be in a comment; if not, the importer meets the error again
    }
  }
  let printed = '' // its only channel for messages
  const { write } = process.stderr
  process.stderr.write = text => {
    printed += text
    return true
  }
  try {
    const { css, map, stats } = sass.renderSync({
      data: link(task.code, ''),
      indentedSyntax: task.options.syntax === 'indented',
      sourceMap: task.sourceMap && 'output.map',
      omitSourceMapUrl: true,
      /** @type {(url: string, previous: string) => object | null} */
      importer(url, previous) {
        const known = served.get(url)
        if (known) return { contents: known.linked ??= link(known.code, known.path) }
        const [file] = find('sass', url, [urlOf(previous)]) // Sass reads it unseen, which makes the result volatile
        return file ? { file: fileURLToPath(file.path.replace(/^[^/]*\/\/[^/]*/, 'file://')) } : null
      },
    })
    const warnings = [...printed.matchAll(/^(.*):(\d+) DEBUG: (.*)/gm)].map(([, name, line, text]) => ({ path: urlOf(name), line: Number(line), text }))
    /** @type {Result} */
    const { mappings, sources } = JSON.parse(map ?? '{}')
    const files = stats.includedFiles.filter(path.isAbsolute)
    return { code: String(css), mappings, sources: sources?.map(urlOf), warnings, files, volatile: files.length > 0 }
  } catch (/** @type {any} */ error) {
    if (!error.line) throw error
    return { error: { text: error.message.split(/\n\s*[╷,]\n/)[0], path: urlOf(error.file), line: error.line, column: error.column - 1 } }
  } finally {
    process.stderr.write = write
  }
}
