// Mounts a component, fires events at each of its elements, and records all that can be seen.
async function trace(Vue, options) {
  const vm = new Vue({ render: h => h(options) }).$mount(document.body.appendChild(document.createElement('div')))
  const own = vm.$children[0] ?? vm
  const elements = () => [vm.$el, ...vm.$el.querySelectorAll('*')]
  const sorted = element => [...element.attributes].map(({ name, value, namespaceURI }) => [name, value, namespaceURI].join(' ')).toSorted()
  const steps = []
  const record = step => steps.push(JSON.stringify([
    step,
    elements().map(e => [e.tagName, sorted(e), e.value, e.checked, e.selected, e.muted, [...e.childNodes].map(child => child.data)]),
    Object.keys(own.$refs).map(name => [name, own.$refs[name].length]),
    own.$data,
  ]))
  record('mounted')
  const keys = [['Enter', 13], ['Escape', 27], ['Backspace', 8], ['a', 65], ['PageDown', 34], ['ArrowLeft', 37]]
  for (const [index, element] of elements().filter(e => e.tagName !== 'OPTION').entries()) {
    const fire = (Kind, name, init) => element.dispatchEvent(new window[Kind](name, { bubbles: true, cancelable: true, ...init }))
    for (const text of [' 12 ', ' text ']) {
      if (element.matches('textarea, input:not([type=checkbox], [type=radio], [type=button])')) element.value = text
      if (element.options) for (const option of element.options) option.selected = true
      for (const name of ['input', 'change', 'blur']) fire('Event', name)
      element.click?.()
      await Vue.nextTick()
      record(`${index} after "${text}"`)
    }
    fire('MouseEvent', 'contextmenu', { button: 2 })
    for (const button of [0, 1]) fire('MouseEvent', 'mouseup', { button })
    for (const [key, keyCode] of keys) fire('KeyboardEvent', 'keyup', { key, keyCode })
    for (const shiftKey of [false, true]) fire('KeyboardEvent', 'keyup', { key: 'b', keyCode: 66, ctrlKey: true, shiftKey })
    await Vue.nextTick()
    record(`${index} after keys`)
  }
  return steps
}
module.exports = trace
