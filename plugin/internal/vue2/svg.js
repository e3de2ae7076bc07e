/**
 * Returns a component that renders an SVG file.
 * @param {() => {attrs: Record<string, string>, html: string}} parse
 * @returns {import('vue').FunctionalComponentOptions}
 */
export function component(parse) {
  /** @type {ReturnType<typeof parse> | undefined} */
  let svg
  return {
    functional: true,
    render(h, { data }) {
      svg = svg || parse()
      const { class: ownClass, style: ownStyle, ...own } = svg.attrs
      return h('svg', {
        ...data,
        class: [ownClass, data.class],
        style: /** @type {any} */ ([ownStyle, data.style]), // Vue's types leave out strings in a list
        attrs: { ...own, ...data.attrs },
        domProps: { innerHTML: svg.html },
      })
    },
  }
}
