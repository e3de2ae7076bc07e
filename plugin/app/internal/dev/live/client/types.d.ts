// The messages of the server. Their Go types are in the packages live and hot.

export interface Boot {
  global: string
  socket: string
  build: string
  revision: string
  entry: string
  styles: Styles
  chunks: Record<string, string>
}

/** The URLs of the stylesheets of each entry and of each lazy module. */
export type Styles = Record<string, string[]>

export interface Message {
  base: string
  revision: string
  errors?: string[]
  styles?: Styles
  reload?: boolean
  sheets?: SheetUpdate[]
  components?: ComponentUpdate[]
}

export interface SheetUpdate {
  marker: string
  rules: string[]
}

export interface ComponentUpdate {
  id: string
  started: string
  recreate: boolean
  main: Module
  script?: Module
  template?: Module
  classes: Record<string, Record<string, string>>
}

export interface Module {
  code: string
  imports: { request: string; key: string; names: string[] | null }[]
  needs: string[]
}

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
