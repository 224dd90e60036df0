import { app, BaseWindow } from 'electron'

/**
 * At a shutdown or a log-off, Windows emits no `will-quit` and tells only windows. Weir has none while it is in the
 * tray, so it keeps one that has no page and is never shown. The other systems quit the app or send it a signal.
 */
export function quitAtSessionEnd(platform: NodeJS.Platform): void {
  if (platform !== 'win32') return
  const listener = new BaseWindow({ show: false, skipTaskbar: true })
  for (const window of BaseWindow.getAllWindows()) watch(window)
  app.on('browser-window-created', (_, window) => watch(window))
  // Electron destroys a window that nothing refers to.
  app.once('quit', () => listener.isDestroyed() || listener.destroy())
}

function watch(window: BaseWindow): void {
  window.on('query-session-end', (event) => {
    // Asks Windows to wait for the last saves. It carries on once Weir has exited.
    event.preventDefault()
    app.quit()
  })
  // A forced shutdown does not ask first.
  window.on('session-end', () => app.quit())
}
