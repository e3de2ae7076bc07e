// What the client touches of Vue is private, so Vue's own types do not describe it.
export type Instance = any
export type VNode = any
export type Options = Record<string, any>

/** One run of a component's script, put together with its template. */
export interface Definition {
  exports: any
  options: Options
  /** The keys that the options had at first. */
  keys: string[]
  render?: Function
  /** Other code has read the options, and may keep a copy. */
  borrowed?: boolean
  /** A later run of the script has taken its place. */
  outdated?: boolean
}
