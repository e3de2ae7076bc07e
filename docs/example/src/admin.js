import { createApp } from 'vue'
import Admin from './Admin.vue'

const element = document.getElementById('app')
createApp(Admin, { ...element.dataset }).mount(element)
