import { join } from 'node:path'
import { BrowserWindow, nativeTheme, screen } from 'electron'
import { EVENT_CHANNEL } from '../shared/api/channels'
import type { WindowEvent } from '../shared/api/desktop'
import type { Settings } from '../shared/model/settings'
import { PAGE_URL } from './page'
import { assetPath, bundleDir } from './paths'
import { addTextMenu } from './text-menu'

type Bounds = Settings['window']

function isOnScreen(bounds: NonNullable<Bounds>): boolean {
  const area = screen.getDisplayMatching(bounds).workArea
  const overlaps = (start: number, size: number, from: number, span: number): boolean =>
    start < from + span && start + size > from
  return overlaps(bounds.x, bounds.width, area.x, area.width) && overlaps(bounds.y, bounds.height, area.y, area.height)
}

/** The one window. Closed to the tray it is destroyed, which gives its memory back. */
export class MainWindow {
  #window: BrowserWindow | null = null
  #bounds: Bounds = null
  #isPlaced = false
  readonly #onClose: (bounds: Bounds) => void

  constructor(onClose: (bounds: Bounds) => void) {
    this.#onClose = onClose
  }

  get current(): BrowserWindow | null {
    return this.#window
  }

  /** Loads the page unseen, so that the renderer can start while core does. */
  load(): BrowserWindow {
    this.#window ??= this.#create()
    return this.#window
  }

  restoreBounds(bounds: Bounds): void {
    this.#bounds = bounds
  }

  show(): void {
    const window = this.load()
    if (!this.#isPlaced) this.#place(window)
    if (window.isMinimized()) window.restore()
    window.show()
  }

  send(event: WindowEvent): void {
    this.#window?.webContents.send(EVENT_CHANNEL, event)
  }

  #place(window: BrowserWindow): void {
    this.#isPlaced = true
    window.setBackgroundColor(nativeTheme.shouldUseDarkColors ? '#171c1f' : '#ffffff')
    if (!this.#bounds || !isOnScreen(this.#bounds)) return
    const { maximized, ...place } = this.#bounds
    window.setBounds(place)
    if (maximized) window.maximize()
  }

  #create(): BrowserWindow {
    const window = new BrowserWindow({
      show: false,
      width: 1280,
      height: 800,
      minWidth: 900,
      minHeight: 600,
      title: 'Weir',
      icon: assetPath('icon.png'),
      webPreferences: {
        preload: join(bundleDir, 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    })
    addTextMenu(window)
    window.on('close', () => {
      this.#window = null
      // A window that was never shown has only the default bounds, which must not replace the saved ones.
      if (!this.#isPlaced) return
      this.#isPlaced = false
      this.#bounds = { ...window.getNormalBounds(), maximized: window.isMaximized() }
      this.#onClose(this.#bounds)
    })
    window.webContents.on('render-process-gone', (_, { reason }) => reason === 'clean-exit' || window.reload())
    void window.loadURL(PAGE_URL)
    return window
  }
}
