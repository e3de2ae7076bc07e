// What the client touches of Vue is private, so Vue's own types do not describe it.
export type Instance = any
export type VNode = any
export type Options = Record<string, any>

/** What is known of a component across its versions. */
export interface Component {
  id: string
  /** The object that its first main module exported. Vue gives it the content of each later one. */
  options: Options
  /** The keys that its script and main module gave it. */
  ownKeys: string[]
  instances: Set<Instance>
  /** The applications that have made instances, and cache what the options say. */
  apps: Set<any>
  /** Gives the values of v-bind(). */
  readVariables?: Function
  /** Other code has read the options, and may keep a copy. */
  borrowed?: boolean
  /** An instance has been made of another component that holds these options. */
  isExtended?: boolean
}
