<script setup lang="ts">
const stars = defineModel<number>({ required: true })
</script>

<template>
  <span class="stars">
    <button
      v-for="n in 5"
      :key="n"
      :class="{ lit: n <= stars }"
      :aria-label="`${n} of 5 stars`"
      type="button"
      @click="stars = n"
    >&starf;</button>
  </span>
</template>

<style scoped>
button {
  padding: 0 0.1rem;
  border: 0;
  background: none;
  color: #cfd6da;
}

.lit {
  color: #e0a030;
}
</style>
