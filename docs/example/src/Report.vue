<template>
  <p>No orders yet.</p>
</template>
