declare module 'esvue:style-sheet' {
  export const deliver: typeof import('./sheet.js').deliver
}
