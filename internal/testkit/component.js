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
 * One Vue, ready to show a component. `mount` gives the instance, and what reads its HTML.
 * @typedef {{ Vue: unknown, mount(): { vm(): unknown, html(): string }, render(): Promise<string> }} Runner
 */

/**
 * @param {Record<string, any>} exports
 * @param {(problem: unknown) => void} report
 * @returns {Runner}
 */
function onVue2(exports, report) {
  const Vue = /** @type {import('vue').VueConstructor} */ (/** @type {unknown} */ (require('vue')))
  Vue.config.productionTip = Vue.config.devtools = false
  Vue.config.warnHandler = message => report(`[Vue warn]: ${message}`)
  Vue.config.errorHandler = report
  const root = new Vue({ render: h => h(exports.default) })
  return {
    Vue,
    mount() {
      root.$mount('#app')
      return { vm: () => root.$children[0] ?? root, html: () => root.$el.outerHTML ?? '<!---->' }
    },
    render: async () => (await require('vue-server-renderer').createRenderer().renderToString(root)).replace(' data-server-rendered="true"', ''),
  }
}

/**
 * @param {Record<string, any>} exports
 * @param {(problem: unknown) => void} report
 * @returns {Runner}
 */
function onVue3({ Vue3: Vue, renderToString, default: component }, report) {
  console.warn = (...parts) => report(parts.join(' '))
  console.info = () => {} // that Suspense is experimental
  const instance = Vue.shallowRef()
  const root = { render: () => Vue.h(Vue.Suspense, null, { default: () => Vue.h(component, { ref: instance }) }) }
  return {
    Vue,
    mount() {
      const container = /** @type {Element} */ (document.querySelector('#app'))
      Vue.createApp(root).mount(container)
      return { vm: () => instance.value, html: () => container.innerHTML }
    },
    render: () => renderToString(Vue.createSSRApp(root)),
  }
}

/**
 * @param {Runner} runner
 * @param {unknown} exports
 * @param {string} steps
 */
async function mountAndRun({ Vue, mount }, exports, steps) {
  const { vm, html } = mount()
  const tick = () => new Promise(resolve => setTimeout(resolve))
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
  const scope = { vm: vm(), exports, Vue, $, html, tick, click, type }
  const AsyncFunction = /** @type {FunctionConstructor} */ (mountAndRun.constructor)
  const result = await new AsyncFunction(...Object.keys(scope), steps)(...Object.values(scope))
  await tick()
  if (result === undefined) return html()
  return typeof result === 'string' ? result : JSON.stringify(result)
}

/** @param {{ code: string, mount: boolean, steps: string }} job */
module.exports = async ({ code, mount, steps }) => {
  if (mount) installDOM()
  /** @type {string[]} */
  const problems = []
  /** @param {unknown} problem */
  const report = problem => problems.push(String(problem instanceof Error ? problem.stack : problem))
  console.error = (...parts) => report(parts.join(' '))

  let result = ''
  try {
    const exports = load(code)
    const runner = exports.Vue3 ? onVue3(exports, report) : onVue2(exports, report)
    result = mount ? await mountAndRun(runner, exports, steps) : await runner.render()
  } catch (error) {
    report(error)
  }
  // Exit outright, since a component may have left timers running.
  if (problems.length) process.stderr.write(problems.join('\n'), () => process.exit(1))
  else process.stdout.write(`${result}\n`, () => process.exit(0))
}
