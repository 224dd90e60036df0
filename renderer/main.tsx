import './app/without-eval'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { listenToDesktop } from './app/desktop-events'
import { listenToKeys } from './app/keyboard'
import { focusView } from './app/navigation'
import { useFeeds } from './feeds/feeds-store'
import { useSettings } from './settings/settings-store'
import './styles/index.css'

// The settings hold the layout and the feeds decide the first screen, so nothing is drawn until both are here.
void Promise.all([useSettings.reload(), useFeeds.reload()]).then(() => {
  flushSync(() => createRoot(document.getElementById('root') as HTMLElement).render(<App />))
  focusView()
  listenToKeys()
  listenToDesktop()
})
