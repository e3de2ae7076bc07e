let leaving = false

/**
 * Gives up on updating the page in place.
 * @param {unknown} reason
 */
export function reload(reason) {
  if (leaving) return
  leaving = true
  // The user may choose to stay, and should be asked again after the next edit.
  setTimeout(() => (leaving = false), 1000)
  console.info('[esvue] reloading:', reason)
  location.reload()
}
