<script setup lang="ts">
import { computed } from 'vue'
import BaseCard from '@/components/BaseCard.vue'
import BookList from '@/components/BookList.vue'
import { shelf } from '@/shelf'

const finished = computed(() => shelf.books.filter(book => book.read).sort((a, b) => b.stars - a.stars))
const share = computed(() => `${Math.round((100 * finished.value.length) / (shelf.books.length || 1))}%`)
</script>

<template>
  <BaseCard>
    <template #header>
      <h2>{{ share }} read</h2>
      <div class="track"><div class="bar" /></div>
    </template>

    <BookList v-slot="{ book }" :books="finished">
      <span class="title">{{ book.title }}</span>
      <span class="score">{{ '★'.repeat(book.stars) || 'not rated' }}</span>
    </BookList>

    <template #footer>{{ finished.length }} of {{ shelf.books.length }} finished</template>
  </BaseCard>
</template>

<style scoped>
.track {
  overflow: hidden;
  margin-top: 0.5rem;
  border-radius: 5px;
  background: var(--line);
}

.bar {
  width: v-bind(share);
  height: 10px;
  background: var(--accent);
}

.title {
  flex: 1;
}

.score {
  color: #e0a030;
}
</style>
