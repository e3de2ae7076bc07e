<script setup lang="ts">
import { computed, ref } from 'vue'
import BaseCard from '@/components/BaseCard.vue'
import BookList from '@/components/BookList.vue'
import StarRating from '@/components/StarRating.vue'
import { addBook, removeBook, shelf } from '@/shelf'

const title = ref('')
const unread = computed(() => shelf.books.filter(book => !book.read).length)

function add() {
  addBook(title.value)
  title.value = ''
}
</script>

<template>
  <BaseCard>
    <template #header>
      <form @submit.prevent="add">
        <input v-model.trim="title" class="new-title" placeholder="What will you read next?" aria-label="Title">
        <button class="add" :disabled="!title">Add</button>
      </form>
    </template>

    <BookList v-slot="{ book }" :books="shelf.books">
      <label><input v-model="book.read" type="checkbox"> {{ book.title }}</label>
      <StarRating v-if="book.read" v-model="book.stars" />
      <button class="remove" :aria-label="`Remove ${book.title}`" @click="removeBook(book)">&times;</button>
    </BookList>

    <template #footer>{{ unread }} {{ unread === 1 ? 'book' : 'books' }} to go</template>
  </BaseCard>
</template>

<style scoped>
form {
  display: flex;
  gap: 0.5rem;
}

label,
.new-title {
  flex: 1;
}

label input {
  margin: 0 0.4rem 0 0;
  accent-color: var(--accent);
}

.new-title,
.add {
  padding: 0.5rem 0.9rem;
  border: 1px solid var(--line);
  border-radius: 8px;
}

.add {
  background: var(--accent);
  color: white;
}

.add:disabled {
  opacity: 0.5;
}

.remove {
  border: 0;
  background: none;
  color: var(--faint);
}
</style>
