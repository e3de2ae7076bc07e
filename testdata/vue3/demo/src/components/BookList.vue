<script setup lang="ts">
import type { Book } from '@/shelf'

defineProps<{ books: Book[] }>()
</script>

<template>
  <ul>
    <li v-for="book in books" :key="book.id" :class="{ read: book.read }">
      <slot :book>{{ book.title }}</slot>
    </li>
    <li v-if="!books.length" class="empty">Nothing here yet.</li>
  </ul>
</template>

<style scoped>
ul {
  margin: 0;
  padding: 0;
  border-bottom: 1px solid var(--line);
}

li {
  display: flex;
  align-items: center;
  gap: 0.75rem;
  padding: 0.7rem 1.25rem;
  border-top: 1px solid var(--line);
}

.read,
.empty {
  color: var(--faint);
}
</style>
