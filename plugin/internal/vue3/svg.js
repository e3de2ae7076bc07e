import { h } from 'vue'

/**
 * Returns a component that renders an SVG file.
 * @param {() => {attrs: Record<string, string>, html: string}} parse
 */
export function component(parse) {
  /** @type {ReturnType<typeof parse> | undefined} */
  let svg
  return {
    render() {
      svg = svg || parse()
      return h('svg', /** @type {any} */ ({ ...svg.attrs, innerHTML: svg.html }))
    },
  }
}
