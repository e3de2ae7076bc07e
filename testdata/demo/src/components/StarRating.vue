<template>
  <span class="stars">
    <button
      v-for="n in 5"
      :key="n"
      :class="{ lit: n <= value }"
      :aria-label="`${n} of 5 stars`"
      type="button"
      @click="$emit('input', n)"
    >&starf;</button>
  </span>
</template>

<script>
export default {
  props: { value: { type: Number, required: true } },
}
</script>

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
