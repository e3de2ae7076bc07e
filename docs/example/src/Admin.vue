<script setup>
import { defineAsyncComponent } from 'vue'

defineProps({ user: String })
const Report = defineAsyncComponent(() => import('./Report.vue'))
</script>

<template>
  <h1>{{ user }}'s orders</h1>
  <Report />
</template>

<style>
h1 { color: maroon; }
</style>
