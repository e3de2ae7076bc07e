import * as Vue from 'vue'

/** Returns as JSON values all that Vue could learn from what each function of a module returns. */
export function describe(module) {
  const builtIn = value => Object.keys(Vue).find(name => Vue[name] === value)
  function plain(value) {
    if (Vue.isVNode(value)) return plain({ type: value.type, props: value.props, children: value.children, dirs: value.dirs })
    if (value === undefined || value === null) return String(value)
    if (typeof value === 'symbol' || builtIn(value)) return builtIn(value)
    if (typeof value === 'function') return ['returns', plain(value('argument')), JSON.stringify(module.state)]
    if (Array.isArray(value)) return value.map(plain)
    if (typeof value !== 'object') return value
    return Object.fromEntries(Object.entries(value).filter(([key]) => key !== '_ctx' && key !== 'instance').map(([key, item]) => [key, plain(item)]))
  }
  const results = {}
  const app = Vue.createApp({
    render() {
      for (const [name, value] of Object.entries(module)) if (typeof value === 'function') results[name] = plain(value())
      return null
    },
  })
  for (const name of ['Registered', 'MyTag']) app.component(name, { name })
  for (const name of ['tip', 'clickOutside']) app.directive(name, { name })
  return { app, results }
}
