<script setup>
import { ref } from 'vue'

defineProps({ user: String })
const count = ref(0)
</script>

<template>
  <h1>Hello, {{ user }}</h1>
  <button @click="count++">In the basket: {{ count }}</button>
</template>

<style>
h1 { color: teal; }
</style>
