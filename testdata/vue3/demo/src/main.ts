import { createApp } from 'vue'
import { createRouter, createWebHashHistory } from 'vue-router'
import '@/assets/base.css'
import ShelfView from '@/views/ShelfView.vue'
import App from './App.vue'

const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    { path: '/', component: ShelfView },
    { path: '/progress', component: () => import('@/views/ProgressView.vue') },
  ],
})

createApp(App).use(router).mount('#app')
