import Vue from 'vue'

export const shelf = Vue.observable({
  books: [
    { id: 1, title: 'Middlemarch', read: true, stars: 5 },
    { id: 2, title: 'The Time Machine', read: false, stars: 0 },
    { id: 3, title: 'Frankenstein', read: false, stars: 0 },
  ],
})

let lastId = shelf.books.length

export function addBook(title) {
  shelf.books.push({ id: ++lastId, title, read: false, stars: 0 })
}

export function removeBook(book) {
  shelf.books = shelf.books.filter(other => other !== book)
}
