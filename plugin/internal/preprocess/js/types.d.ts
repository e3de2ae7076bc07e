// The messages of ../node.go and ../tool/tool.go, as the scripts see them.

export interface Task {
  tool: string
  package: string
  code: string
  path: string
  sourceMap: boolean
  options: any
  build: number
  recordsReads: boolean
}

/** A Query of ../files: a rule and a name. */
export interface Query {
  r: string
  n: string
  d?: string
}

export interface File {
  path: string
  code: string
  syntax?: string
}

export interface Position {
  path?: string
  line?: number
  column?: number
}

export interface Message extends Position {
  text: string
}

export interface Result {
  code?: string
  mappings?: string
  sources?: string[]
  marks?: (Position & { offset: number })[]
  warnings?: Message[]
  error?: Message
  volatile?: boolean
  files?: string[]
  globs?: { dir: string; pattern: string }[]
  reads?: Query[]
  private?: boolean
}

/** Asks Go for the files that an import names. */
export type Find = (rule: string, name: string, from: string[]) => File[]

/** What each tool's script exports. */
export type Script = (task: Task, find: Find, go: import('../../node/types').Go) => Result | Promise<Result>
