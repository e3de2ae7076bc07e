import { createApp } from 'vue'
import Shop from './Shop.vue'

const element = document.getElementById('app')
createApp(Shop, { ...element.dataset }).mount(element)
