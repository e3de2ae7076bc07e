<script setup lang="ts">
const title = import.meta.env.VITE_TITLE
</script>

<template>
  <div class="app">
    <header>
      <img class="logo" src="@/assets/logo.svg" alt="">
      <h1>{{ title }}</h1>
      <nav>
        <router-link to="/">Shelf</router-link>
        <router-link to="/progress">Progress</router-link>
      </nav>
    </header>
    <router-view />
  </div>
</template>

<style scoped>
.app {
  max-width: 36rem;
  margin: 3rem auto;
  padding: 0 1rem;
}

header {
  display: flex;
  align-items: center;
  gap: 0.75rem;
  margin-bottom: 1.5rem;
}

h1 {
  flex: 1;
  margin: 0;
  font-size: 1.5rem;
}

a {
  padding: 0.4rem 0.8rem;
  border-radius: 1rem;
  color: var(--faint);
  text-decoration: none;
}

.router-link-exact-active {
  background: var(--accent);
  color: white;
}
</style>
