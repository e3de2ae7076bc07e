/** The second argument of each function of a script. */
export interface Go {
  /** Puts a question to the Serve function of the request. It rejects with Serve's error. */
  call(name: string, params?: any): Promise<any>
  /** The same for a tool that cannot wait for a promise. No other JavaScript runs until the answer is in. */
  callSync(name: string, params?: any): any
  /** One object for the process, through which scripts hand each other what JSON cannot carry. */
  shared: Record<string, any>
}

/** A request or an answer of node.go. */
export interface Message {
  id: number
  script: string
  source?: string
  function: string
  params: any

  question?: number
  value?: any
  error?: string
}
