import Vue from 'vue'
import VueRouter from 'vue-router'
import ShelfView from '@/views/ShelfView.vue'

Vue.use(VueRouter)

export default new VueRouter({
  routes: [
    { path: '/', component: ShelfView },
    { path: '/progress', component: () => import('@/views/ProgressView.vue') },
  ],
})
