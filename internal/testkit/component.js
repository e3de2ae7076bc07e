// Runs a built component on the real Vue and prints the result. See Component in node.go.
'use strict'

function installDOM() {
  const { JSDOM } = require('jsdom')
  const { window } = new JSDOM('<!doctype html><div id="app"></div>', { url: 'http://localhost/', pretendToBeVisual: true })
  for (const name of Object.getOwnPropertyNames(window)) {
    if (!(name in globalThis)) Object.defineProperty(globalThis, name, { get: () => window[name], configurable: true })
  }
}

/** @param {string} code a CommonJS module */
function load(code) {
  const module = { exports: /** @type {Record<string, any>} */ ({}) }
  new Function('module', 'exports', 'require', code)(module, module.exports, require)
  return module.exports
}

/**
 * @param {unknown} Vue
 * @param {import('vue').default} root
 * @param {unknown} exports
 * @param {string} steps
 */
async function mountAndRun(Vue, root, exports, steps) {
  root.$mount('#app')
  const tick = () => new Promise(resolve => setTimeout(resolve))
  const html = () => root.$el.outerHTML ?? '<!---->'
  /** @param {string} selector */
  const $ = selector => {
    const element = document.querySelector(selector)
    if (!element) throw new Error(`nothing matches ${selector} in ${html()}`)
    return /** @type {HTMLInputElement} */ (element)
  }
  /** @param {string} selector */
  const click = selector => {
    $(selector).click()
    return tick()
  }
  /** @type {(selector: string, text: string) => Promise<unknown>} */
  const type = (selector, text) => {
    $(selector).value = text
    for (const name of ['input', 'change']) $(selector).dispatchEvent(new window.Event(name, { bubbles: true }))
    return tick()
  }
  await tick()
  const scope = { vm: root.$children[0] ?? root, exports, Vue, $, html, tick, click, type }
  const AsyncFunction = /** @type {FunctionConstructor} */ (mountAndRun.constructor)
  const result = await new AsyncFunction(...Object.keys(scope), steps)(...Object.values(scope))
  await tick()
  if (result === undefined) return html()
  return typeof result === 'string' ? result : JSON.stringify(result)
}

/** @param {{ code: string, mount: boolean, steps: string }} job */
module.exports = async ({ code, mount, steps }) => {
  if (mount) installDOM()
  const Vue = /** @type {import('vue').VueConstructor} */ (/** @type {unknown} */ (require('vue')))
  /** @type {string[]} */
  const problems = []
  /** @param {unknown} problem */
  const report = problem => problems.push(String(problem instanceof Error ? problem.stack : problem))
  Vue.config.productionTip = Vue.config.devtools = false
  Vue.config.warnHandler = message => report(`[Vue warn]: ${message}`)
  Vue.config.errorHandler = report
  console.error = (...parts) => report(parts.join(' '))

  let result = ''
  try {
    const exports = load(code)
    const root = new Vue({ render: h => h(exports.default) })
    result = mount
      ? await mountAndRun(Vue, root, exports, steps)
      : (await require('vue-server-renderer').createRenderer().renderToString(root)).replace(' data-server-rendered="true"', '')
  } catch (error) {
    report(error)
  }
  // Exit outright, since a component may have left timers running.
  if (problems.length) process.stderr.write(problems.join('\n'), () => process.exit(1))
  else process.stdout.write(`${result}\n`, () => process.exit(0))
}
