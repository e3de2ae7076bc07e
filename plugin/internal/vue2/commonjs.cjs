// What require('vue') yields: the copy that imports get, in the shape of Vue's
// CommonJS build, which is the constructor with the other exports as its members.

/** @type {any} */
var api = require('vue')

module.exports = api.default ? Object.assign(api.default, api) : api
