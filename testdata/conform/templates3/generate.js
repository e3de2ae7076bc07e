// Seeded Vue 3 templates with their options. They mix rare syntax over every kind of binding, and leave
// out the inputs on which docs/templates.md says that we differ from Vue.
import { kinds } from './reference.js'

const kindsByName = bindings => Object.fromEntries(Object.entries(bindings).map(([name, kind]) => [name, kinds.indexOf(kind)]))
const scripts = [
  {},
  { Bindings: kindsByName({ title: 'props', count: 'data', user: 'data', save: 'options', found: 'setup-maybe-ref', Card: 'setup-maybe-ref' }) },
  ...[false, true, true].map(Inline => ({
    Inline,
    ScriptSetup: true,
    PropKeys: { label: 'aria-label' },
    Bindings: kindsByName({
      title: 'props', label: 'props-aliased', count: 'setup-ref', user: 'setup-reactive-const', draft: 'setup-let', found: 'setup-maybe-ref',
      save: 'setup-const', SIZE: 'literal-const', Card: 'setup-const', userBadge: 'setup-maybe-ref', Forms: 'setup-maybe-ref', vFocus: 'setup-const',
    }),
  })),
]

export function generate(seed, count) {
  let state = seed * 2654435761 + 1
  const below = n => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) % n
  }
  const one = (...choices) => {
    const choice = choices[below(choices.length)]
    return typeof choice === 'function' ? choice() : choice
  }
  const maybe = (text, odds = 2) => below(odds) ? '' : one(text)
  const several = (most, make) => Array.from({ length: below(most + 1) }, make).join('')
  let typed = false

  const name = () => one('title', 'label', 'count', 'user', 'draft', 'found', 'save', 'SIZE', 'row', 'n', 'other')
  const constant = () => one('1', '2.50', '-1', "'a < b'", '`t`', 'true', 'false', 'null', 'undefined', "''", '3 * 4', "'x' + 1", "['a', { b: 1, c: 0 }]", "{ fontSize: '1em', top: 0 }")
  const value = () => one(
    name, name, name, constant, () => `${name()}.row`, () => `${name()}?.[${name()}]`, () => `${name()} ?? ${constant()}`, () => `!${name()} && ${name()}`,
    () => `${name()} ? ${name()} : ${constant()}`, () => `{ ${name()}, ...${name()} }`, () => `[${name()}, Infinity]`, '[NaN].length', 'Math.PI',
    () => `user.list.filter(({ id }, n) => id in ${name()} || n)`, () => `new ${name()}.Kind(${name()})`, () => ` ${name()} `, () => `\`\${${name()}}px\``,
    () => `function (count) { const other = count; return other + ${name()} }`, () => typed ? `(${name()} as Row[])!.length` : 'other &lt; 2',
  )
  const place = () => one('count', 'draft', 'found', 'user.name', 'row.tags[n]', 'other')
  const handler = () => one(
    'save', 'found', 'user.reset', 'user.get().reset', 'row?.open', () => `save(${name()}, $event)`, () => `${place()} = ${name()}`, () => `${place()}++`, () => `--${place()}`,
    () => `${place()} ||= 1; save()`, () => `() => { if (${name()}) ${place()} += 1 }`, () => `e => ${place()} = e`, '[count, found] = user.pair', '', 'draft = draft = 1',
    () => typed ? '(e: Event) => save(e!)' : 'async () => await save()',
  )
  const text = () => one('word', ' a  b\n c ', '\n', ' ', '&amp;&hellip;&#65;&notit; &', '`$\\', '<!-- why -->', ' <!-- why -->\n', () => `{{ ${value()} }}`, () => `{{ ${constant()} }}`, () => `a {{${name()}}} `)

  const attributes = [
    () => one('id="a"', 'id=b', "id=''"), 'href="?a&copy=1&amp;b"', 'disabled', 'unknown="1"', 'aria-label="x"', () => one('class="a  b"', 'class="c"'), () => `:class="${value()}"`,
    () => one('style="color: red;\n top: 0"', 'style=""', 'style="/* c */ --X: url(a;b); webkitFlex: 1"'), () => `:style="${value()}"`, () => `:title="${value()}"`, () => `:hidden="${value()}"`,
    () => `:readonly="${constant()}"`, ':count', ':user-badge', () => `.inner-text="${value()}"`, () => `:view-box${one('.camel', '.attr', '.camel.prop')}="${value()}"`,
    () => `:[${one('other', 'user.key')}]${one('', '.camel', '.prop')}="${value()}"`, () => `v-bind="${name()}"`, () => `v-on="${name()}"`,
    () => `@click${several(2, () => one('.stop', '.right', '.middle', '.once', '.alt'))}="${handler()}"`, () => `@keydown${several(2, () => one('.left', '.esc', '.meta', '.capture'))}="${handler()}"`,
    () => `@${one('update:page-size', 'myEvent', 'vue:before-update', 'vue:unmounted')}="${handler()}"`, '@submit.prevent', () => `@[other]${one('', '.left', '.middle.passive')}="${handler()}"`,
    () => one('ref="count"', 'ref="box"', 'ref="draft"', ':ref="save"'), () => `v-show="${value()}"`, () => `v-${one('focus', 'my-tip')}${one('', ':a', ':[other]')}${maybe('.b-c')}${maybe(() => `="${value()}"`)}`, 'v-cloak',
  ]
  const attrs = (choices = attributes) => [...new Set(Array.from({ length: below(4) }, () => below(choices.length)))].map(i => ` ${one(choices[i])}`).join('')
  const loop = () => ` v-for="${one('row', '(row, n)', '(row, n, at)', '{ id: row }', '[n, row], at', '(, n)')} ${one('in', 'of')} ${one('user.rows', 'found', 'SIZE', '2', '[1, 2]')}"`
  const params = () => one('', '="row"', '="{ n, row: other = title }"')
  const model = argument => ` v-model${argument}${one('', '', '.trim', '.lazy.number')}="${place()}"`
  const fixed = () => one(
    () => `<p class="a" :title="${constant()}">{{ ${constant()} }}</p>`, () => `<b :class="${constant()}" :style="${constant()}" :open="${constant()}" />`, '<br>', ' text ', '<!--c-->',
    '<i style="top:0">a<u>b</u></i>', '<svg width="1"><path d="M0"/></svg>', () => `<a id="x" v-${one('text', 'html')}="${constant()}" />`, '<img alt="\'">', '<td>x</td>',
  )

  function tag(depth, head = '') {
    const all = head + attrs()
    const inside = () => content(depth - 1)
    const slots = () => ['#default', '#top', '#item.name', '#[other]'].map(slot => maybe(() => one(
      () => `<template ${slot}${params()}>${inside()}</template>`,
      () => `<template ${slot}${params()}${loop()}>${inside()}</template>`,
      () => `<template ${slot} v-if="${name()}">${inside()}</template>${maybe('\n<template #b v-else-if="n" />')}${maybe(' <template #c v-else>c</template>')}`,
    ))).join('')
    return one(
      () => `<div${all}>${inside()}</div>`, () => `<li${all}>${inside()}</li>`, () => `<x-meter${all}>${inside()}</x-meter>`,
      () => `<div${head}>${several(12, fixed)}${maybe(inside)}</div>`, () => `<pre${all}>\n a\n${inside()}</pre>`, () => `<p${all} v-${one('text', 'html')}="${value()}" />`,
      () => `<input${all}${one('', ' type="text"', ' type="radio" :value="n"', ' type="checkbox" true-value="y"', ' :type="other"')}${model('')}>`,
      () => `<textarea${all}${one('', () => model(''), ' :value="draft"')}>${one('', 'a <b>', '{{ n }}')}</textarea>`,
      () => `<select${all}${model('')}><optgroup><option${maybe(loop)} value="1" /></optgroup><option v-if="n" selected /></select>`,
      () => `<svg${all}><a :href="other"><![CDATA[<]]></a><text v-bind="user"/></svg>`, () => `<p${head}><b v-pre v-if="a" @b="c">{{ d }}<slot /></b></p>`,
      () => `<${one('Card', 'user-badge', 'Forms.Field', 'tree-item', 'Title')}${all}${maybe(() => model(one('', ':page-size', ':[other]')))} />`,
      () => `<card${all}>${inside()}</card>`, () => `<Card${all} #${one('default', 'top', '[other]')}${params()}>${inside()}</Card>`, () => `<Card${all}>${slots()}</Card>`,
      () => `<Card${all}>${inside()}<template #top>${inside()}</template>${text()}</Card>`, () => `<component${all} ${one(':is="found"', 'is="p"', ':is')}>${inside()}</component>`,
      () => `<td${all} is="vue:Card" />`, () => `<transition${head}${maybe(' appear')}>\n${one(() => tag(depth - 1), '<slot />', '<slot v-if="n" /><p v-else />', '<p v-if="n" />')}\n</transition>`,
      () => `<TransitionGroup${all}${one('', ' tag="ul"', ' :tag="other"')}>${inside()}</TransitionGroup>`, () => `<keep-alive${head}>${tag(depth - 1)}</keep-alive>`,
      () => `<teleport${head} :to="other"${one('', ' disabled', ' :disabled="n"')}>${inside()}</teleport>`, () => `<Suspense${head}>${slots()}</Suspense>`,
      () => `<slot${head}${one('', ' name="a"', ' :name="other"')}${attrs(['my-prop="1"', ':row-id="n"', 'v-bind="user"', '@click.stop="save"', ':class="n"', 'style="top: 0"'])}>${maybe(inside)}</slot>`,
    )
  }
  const wrapper = (depth, head) => one(() => tag(depth, head), () => tag(depth, head), () => `<template${head}>${content(depth - 1)}</template>`)
  const content = depth => depth <= 0 ? text() : several(3, () => one(
    text, () => tag(depth), () => tag(depth, one(' :key="n"', ' key="k"', ' v-memo="[count]"')),
    () => wrapper(depth, loop() + maybe(' :key="row"') + maybe(' v-memo="[n]"', 6) + maybe(' v-if="title"', 6)),
    () => wrapper(depth, ` v-if="${value()}"`) + maybe(() => one('\n', '<!-- or -->') + wrapper(depth - 1, ' v-else-if="n"')) + maybe(() => wrapper(depth - 1, ' v-else')),
  ))

  return Array.from({ length: count }, (_, i) => {
    typed = below(4) === 0
    const once = maybe(() => tag(1, ` v-once${one('', loop, ' v-if="n"')}`), 8)
    const template = one(() => tag(3), () => tag(3), () => tag(2), () => content(2), () => content(2), () => several(12, fixed)) + once
    const options = {
      ...one(...scripts),
      ...one({}, { ScopeID: 'data-v-1' }, { ScopeID: 'data-v-1', Slotted: true }),
      ...one({}, {}, { Server: true }, { Server: true, CSSVars: '{ ":--a": (count) }' }),
      TypeScript: typed, KeepWhitespace: below(8) === 0, CustomElements: ['x-*'], Filename: '/src/TreeItem.vue',
    }
    return { name: `generated ${seed}/${i}`, template, options }
  })
}
