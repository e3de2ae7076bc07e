import type { Go as AnyGo } from '../../../../../internal/node/types'

/** Request of configs.go. */
export interface Request {
  dir: string
  tool: string
  file: string
  mode: string
  serving: boolean
  flags: Record<string, string>
  keeping: boolean
  variables: Record<string, string>
  time: number
  probe: Result | null
}

/** Result of configs.go. */
export interface Result {
  settings: any
  breaking: string[]
  omitted: string[]
  remarks: string[]
  files: string[]
  variables: Record<string, string | null>
}

export type Translation = InstanceType<typeof import('./settings').Translation>

/** What the scripts leave each other. */
export interface Go extends AnyGo {
  shared: {
    Translation: typeof import('./settings').Translation
    spy: typeof import('./observe').spy
    resolveVite: typeof import('./load-vite').resolveVite
    translatePlugins: typeof import('./webpack-plugins').translatePlugins
    spyOnPlugins: typeof import('./webpack-plugins').spyOnPlugins
    /** Runs the config of the request's tool, and adds what it sets to the translation. */
    translate(request: Request, t: Translation, go: Go): Promise<void>
  }
}
