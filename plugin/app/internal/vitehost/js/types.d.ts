export type { Go } from '../../../../internal/node/types'

/** Where a hook stands among Vite's own: before them, before or after plugin-vue, or last. */
export type Group = 'pre' | 'early' | 'late' | 'post'

/** One hook of one plugin. */
export interface Hook {
  plugin: any
  handler: Function
  group: Group
  /** Tests the id, and the code if it is given. */
  wants(id: string, code?: string): boolean
}

/** A config with its plugins set up. */
export interface Session {
  vite: any
  config: any
  environment: any
  plugins: any[]
  serving: boolean
  hooks(name: string): Hook[]
  /** Vite's own resolver. */
  resolve(id: string, importer?: string): Promise<string | undefined>
  /** The files that emitFile has added, by their references. */
  emitted: Map<string, { fileName: string, source: string | Uint8Array }>
  /** The layers of UnoCSS that have a stylesheet of their own. */
  layers: Set<string>
}

/** What the hooks of one request report besides their results. */
export interface Notes {
  watched: string[]
  warnings: string[]
}

/** A file as Go has it: the contents are in base64. */
export interface OutputFile {
  Path: string
  Contents: string
}
