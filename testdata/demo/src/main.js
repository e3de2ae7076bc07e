import Vue from 'vue'
import '@/assets/base.css'
import App from './App'
import router from './router'

Vue.config.productionTip = false

new Vue({ router, render: h => h(App) }).$mount('#app')
