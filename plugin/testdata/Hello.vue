<template>
  <p>Hello, {{ name }}</p>
</template>

<script>
export default { props: ['name'] }
</script>

<style scoped>
p { color: teal }
</style>

<docs>
Greets someone.
</docs>
