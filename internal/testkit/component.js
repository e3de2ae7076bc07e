// Runs a built component on the real Vue and prints the result. See Component in node.go.
'use strict'

function installDOM() {
  const { JSDOM } = require('jsdom')
  const { window } = new JSDOM('<!doctype html><div id="app"></div>', { url: 'http://localhost/', pretendToBeVisual: true })
  for (const name of Object.getOwnPropertyNames(window)) {
    if (!(name in globalThis)) Object.defineProperty(globalThis, name, { get: () => window[name], configurable: true })
  }
}

function load(code) {
  const module = { exports: {} }
  new Function('module', 'exports', 'require', code)(module, module.exports, require)
  return module.exports
}

async function mountAndRun(Vue, root, exports, steps) {
  root.$mount('#app')
  const tick = () => new Promise(resolve => setTimeout(resolve))
  const html = () => root.$el.outerHTML ?? '<!---->'
  const $ = selector => {
    const element = document.querySelector(selector)
    if (!element) throw new Error(`nothing matches ${selector} in ${html()}`)
    return element
  }
  const click = selector => {
    $(selector).click()
    return tick()
  }
  const type = (selector, text) => {
    $(selector).value = text
    for (const name of ['input', 'change']) $(selector).dispatchEvent(new window.Event(name, { bubbles: true }))
    return tick()
  }
  await tick()
  const scope = { vm: root.$children[0] ?? root, exports, Vue, $, html, tick, click, type }
  const AsyncFunction = mountAndRun.constructor
  const result = await new AsyncFunction(...Object.keys(scope), steps)(...Object.values(scope))
  await tick()
  if (result === undefined) return html()
  return typeof result === 'string' ? result : JSON.stringify(result)
}

module.exports = async ({ code, mount, steps }) => {
  if (mount) installDOM()
  const Vue = require('vue')
  const problems = []
  Object.assign(Vue.config, {
    productionTip: false,
    devtools: false,
    warnHandler: message => problems.push(`[Vue warn]: ${message}`),
    errorHandler: error => problems.push(error.stack ?? error),
  })
  console.error = (...parts) => problems.push(parts.join(' '))

  let result = ''
  try {
    const exports = load(code)
    const root = new Vue({ render: h => h(exports.default) })
    result = mount
      ? await mountAndRun(Vue, root, exports, steps)
      : (await require('vue-server-renderer').createRenderer().renderToString(root)).replace(' data-server-rendered="true"', '')
  } catch (error) {
    problems.push(error.stack ?? error)
  }
  // Exit outright, since a component may have left timers running.
  if (problems.length) process.stderr.write(problems.join('\n'), () => process.exit(1))
  else process.stdout.write(`${result}\n`, () => process.exit(0))
}
