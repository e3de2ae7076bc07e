// Sass compiled to JavaScript. Files are named by the URLs that Go gives them.
'use strict'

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
  // This API reads an absolute path without asking the importer, unless it has a scheme.
  /** @param {string} code */
  const withSchemes = code => code.replace(/(@(?:import|use|forward)\s+["']?)(?=\/[^/])/g, '$1absolute:')
  /** @type {Message[]} */
  const warnings = []
  const { write } = process.stderr
  process.stderr.write = text => { // its only channel for messages
    const match = /^(.*):(\d+) DEBUG: (.*)/s.exec(String(text))
    if (match) warnings.push({ path: match[1], line: Number(match[2]), text: match[3].trim() })
    return true
  }
  try {
    const { css, map, stats } = sass.renderSync({
      data: withSchemes(task.code),
      indentedSyntax: task.options.syntax === 'indented',
      sourceMap: task.sourceMap && 'output.map',
      omitSourceMapUrl: true,
      /** @type {(url: string, previous: string) => object | null} */
      importer(url, previous) {
        const [file] = find('sass', url.replace(/^absolute:/, ''), [previous])
        // An empty string would count as no content.
        return file ? { file: file.path, contents: withSchemes(file.code) || '\n' } : null
      },
    })
    const { mappings, sources } = map ? JSON.parse(map) : /** @type {Result} */ ({})
    const files = stats.includedFiles.filter(require('path').isAbsolute)
    return { code: String(css), mappings, sources, warnings, files, volatile: files.length > 0 }
  } catch (/** @type {any} */ error) {
    if (!error.line) throw error
    return { error: { text: error.message.split(/\n\s*[╷,]\n/)[0], path: error.file, line: error.line, column: error.column - 1 } }
  } finally {
    process.stderr.write = write
  }
}
