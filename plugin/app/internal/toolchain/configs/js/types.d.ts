/** Request of configs.go. */
export interface Request {
  dir: string
  tool: 'vite' | 'vue-cli' | 'webpack' | ''
  file: string
  mode: string
  serving: boolean
  flags: Record<string, string>
  keeping: boolean
  variables: Record<string, string>
  probe: Result | null
  altersTexts: boolean
}

/** Result of configs.go. */
export interface Result {
  settings: any
  omitted: string[]
  remarks: string[]
  files: string[]
  outDir: string
  isHosted: boolean
  variables: Record<string, string | null>
}

export type Translation = InstanceType<typeof import('./settings').Translation>

/** Runs the config of the request's tool, and adds what it sets to the translation. */
export type Translate = (request: Request, t: Translation) => Promise<void>
