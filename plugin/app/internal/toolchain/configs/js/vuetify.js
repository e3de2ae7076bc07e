// Takes out of a webpack config what Vuetify's loader and its plugin for Vue CLI add, because the setting "vuetify" adds it too.
'use strict'

const addedImports = /(@import '@\/\w+\/variables\.s[ac]ss';?\n)+@import '~vuetify\/src\/styles\/styles\.sass';?/
const addedTags = ['v-app-bar', 'v-carousel-item', 'v-img', 'v-navigation-drawer', 'v-parallax', 'v-toolbar']

/**
 * @param {import('./types').Translation} t
 * @param {any} config
 * @param {{name: string, options: any}[]} loaders
 * @returns {any[]} the other loaders
 */
function takeOutLibraries(t, config, loaders) {
  const others = config.plugins?.filter((/** @type {any} */ plugin) => !plugin?.constructor.name.startsWith('Vuetify'))
  if (others?.length !== config.plugins?.length) t.set('vuetify', true)
  config.plugins = others
  for (const { options } of loaders) {
    for (const key of Object.keys(options).filter(key => typeof options[key] === 'string')) options[key] = options[key].replace(addedImports, '')
    for (const tag of t.request.tool === 'vue-cli' ? addedTags : []) delete options.transformAssetUrls?.[tag]
  }
  return loaders.filter(({ name }) => !/^vuetify(-loader)?$/.test(name))
}

module.exports = { takeOutLibraries }
