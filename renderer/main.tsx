import './app/without-eval'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { listenToDesktop } from './app/desktop-events'
import { listenToKeys } from './app/keyboard'
import { useSettings } from './settings/settings-store'
import './styles/index.css'

// The layout is in the settings, so nothing is drawn until they are here.
void useSettings.reload().then(() => {
  createRoot(document.getElementById('root') as HTMLElement).render(<App />)
  listenToKeys()
  listenToDesktop()
})
