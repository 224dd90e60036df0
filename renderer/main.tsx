import { followHistory } from './app/back'
import './app/without-eval'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { messageOf } from '../shared/util/errors'
import { App } from './app/app'
import { bridge } from './app/bridge'
import { listenToDesktop } from './app/desktop-events'
import { listenToKeys } from './app/keyboard'
import { focusView } from './app/navigation'
import { SignIn } from './browser/sign-in'
import { useFeeds } from './feeds/feeds-store'
import { fetchSettings, useSettings } from './settings/settings-store'
import './styles/index.css'

const root = createRoot(document.getElementById('root') as HTMLElement)

/** While core cannot give the settings, the window says why. Their store is filled when core is back. */
async function loadSettings(): Promise<void> {
  try {
    useSettings.setState(await fetchSettings(), true)
  } catch (error) {
    root.render(
      <p className="empty" role="alert">
        Weir cannot show your feeds and transfers: {messageOf(error)}
      </p>,
    )
    await new Promise((resolve) => useSettings.subscribe(resolve))
  }
}

if (bridge.isBrowser) {
  root.render(<SignIn />)
  // In the app, the main process sets the theme.
  useSettings.subscribe(({ theme }) => {
    document.documentElement.style.colorScheme = theme === 'system' ? '' : theme
  })
}

// The settings hold the layout and the feeds decide the first screen, so the app is not drawn until both are here.
void Promise.all([loadSettings(), useFeeds.reload()]).then(() => {
  if (bridge.isBrowser) followHistory()
  flushSync(() => root.render(<App />))
  focusView()
  listenToKeys()
  listenToDesktop()
})
