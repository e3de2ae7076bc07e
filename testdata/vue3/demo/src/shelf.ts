import { reactive } from 'vue'

export interface Book {
  id: number
  title: string
  read: boolean
  stars: number
}

export const shelf = reactive<{ books: Book[] }>({
  books: [
    { id: 1, title: 'Middlemarch', read: true, stars: 5 },
    { id: 2, title: 'The Time Machine', read: false, stars: 0 },
    { id: 3, title: 'Frankenstein', read: false, stars: 0 },
  ],
})

let lastId = shelf.books.length

export function addBook(title: string) {
  shelf.books.push({ id: ++lastId, title, read: false, stars: 0 })
}

export function removeBook(book: Book) {
  shelf.books = shelf.books.filter(other => other !== book)
}
