// SugarSS is a parser for PostCSS, which it has as a peer.
'use strict'
const { createRequire } = require('module')
const { transform } = require('./postcss')

/** @type {import('./types').Script} */
module.exports = task => transform(task, createRequire(`${task.package}/`)('postcss'), [], { parser: require(task.package) })
