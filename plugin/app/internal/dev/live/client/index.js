// The script that a development server adds to a page. It runs before the application.
import { context, handOver } from './accept.js'
import * as components from './components.js'
import { link, provide, replace } from './modules.js'
import { showErrors } from './overlay.js'
import { reload } from './reload.js'
import * as styles from './styles.js'

/** @import { Boot, Message, VueClient } from './types.js' */

const retryDelay = 500

/**
 * @param {Boot} boot
 * @param {VueClient} [vue] absent if edits can only reload the page
 */
export function start(boot, vue) {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript)
  /** @type {any} */
  const running = Reflect.get(self, boot.global)
  if (running) {
    running.join(boot, script) // the page has several entries
    return
  }
  let revision = boot.revision
  let outdated = false
  let crashed = false
  let work = Promise.resolve()

  // An application that has thrown on its way up is in no state to be updated.
  /** @param {ErrorEvent} event */
  function noteCrash(event) {
    crashed ||= event.filename?.startsWith(new URL('..', script.src).href)
  }
  addEventListener('error', noteCrash)
  addEventListener('DOMContentLoaded', () => removeEventListener('error', noteCrash))

  /** @param {Message} message */
  async function receive(message) {
    outdated ||= message.base !== revision || Boolean(message.reload || crashed && (message.components || message.modules))
    revision = message.revision
    showErrors(message.errors ?? [])
    if (outdated) {
      // A page whose state can outlast an error stays until there is something to load.
      if (!message.errors) reloadUnlessCached(boot.build, crashed ? 'the application threw an error as it started' : 'the edit cannot be applied in place')
      return
    }
    if (message.styles) await styles.relink(message.styles)
    message.sheets?.forEach(styles.replace)
    if (message.added && message.components?.some(components.isDefined)) await Promise.all(message.added.map(provide))
    const { modules } = message
    if (modules) await handOver(modules, () => replace(modules, components.add))
    message.components?.forEach(components.update)
  }

  function connect() {
    const socket = new WebSocket(new URL(`${boot.socket}?build=${boot.build}&revision=${revision}`, script.src).href.replace(/^http/, 'ws'))
    socket.addEventListener('message', event => {
      work = work.then(() => receive(JSON.parse(event.data))).catch(reload)
    })
    socket.addEventListener('close', () => setTimeout(reconnect, retryDelay))
  }

  // Browsers slow down a page whose sockets fail, so a request first finds out if the server is back.
  async function reconnect() {
    const response = await fetch(new URL(boot.socket, script.src)).catch(() => undefined)
    if (response?.ok) connect()
    else setTimeout(reconnect, retryDelay)
  }

  /**
   * @param {Boot} other
   * @param {HTMLScriptElement} tag
   */
  function join(other, tag) {
    if (other.build !== boot.build) reloadUnlessCached(boot.build, 'its entries come from two builds')
    styles.addEntry(other.styles, other.entry, tag)
  }

  join(boot, script)
  if (vue) components.start(vue)
  Object.assign(self, {
    [boot.global]: {
      ...vue?.helpers,
      join,
      link,
      hot: context,
      component: components.define,
      loadStyles: (/** @type {string} */ chunk) => styles.load(boot.chunks[chunk]),
    },
  })
  connect()
}

/**
 * A server that keeps the tags of one build would have the page reload for ever.
 * @param {string} build
 * @param {string} reason
 */
function reloadUnlessCached(build, reason) {
  const key = 'esvue-left-build'
  try {
    const [last, leftAt] = JSON.parse(sessionStorage.getItem(key) ?? '[]')
    const loadedAfter = performance.timeOrigin - leftAt
    if (build && last === build && loadedAfter > -1 && loadedAfter < 1000) {
      showErrors(['The page loads an outdated build even after a reload. Call Server.Tags for each page that you render.'])
      return
    }
    sessionStorage.setItem(key, JSON.stringify([build, performance.timeOrigin + performance.now()]))
  } catch {
    // The page may have no storage.
  }
  reload(reason)
}
