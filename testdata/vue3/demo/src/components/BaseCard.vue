<template>
  <section class="card">
    <header><slot name="header" /></header>
    <slot />
    <footer v-if="$slots.footer"><slot name="footer" /></footer>
  </section>
</template>

<style scoped>
.card {
  border-radius: 12px;
  background: white;
  box-shadow: 0 1px 4px rgb(0 0 0 / 12%);
}

header,
footer {
  padding: 1rem 1.25rem;
}

footer {
  color: var(--faint);
  font-size: 0.875rem;
}

.card :deep(h2) {
  margin: 0;
  font-size: 1.125rem;
}
</style>
