// The messages of the server. Their Go types are in the packages live and updates.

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
  modules?: ModuleUpdate[]
  components?: ComponentUpdate[]
  added?: NewImport[]
}

export type Exports = Record<string, any>

export interface ModuleUpdate {
  name: string
  code?: Module
  component?: ComponentUpdate
  acceptedBy?: { name: string; request: string }[]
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
  parts: Record<string, Module>
  defaults: Record<string, Record<string, string> | null>
}

export interface Module {
  code: string
  imports: Import[]
}

export interface Import {
  request: string
  member: string
  module: string
  keys: string[] | null
}

export interface NewImport extends Import {
  routes: string[] | null
}

/** The part of the client that knows one major version of Vue. */
export interface VueClient {
  page: { reload(reason: unknown): void }
  /** Takes a component from its main module, which has just run. */
  track(id: string, runtime: Exports, built: unknown[]): void
  /** Drops all that is known of a component. */
  forget(id: string): void
  /** Applies new code, which build runs. It throws if the page must reload instead. */
  update(id: string, recreate: boolean, build: () => unknown[]): void
  /** Further functions for the generated code to call. */
  helpers?: Record<string, Function>
}
