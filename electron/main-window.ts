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
  #bounds: Bounds
  readonly #onClose: (bounds: Bounds) => void

  constructor(bounds: Bounds, onClose: (bounds: Bounds) => void) {
    this.#bounds = bounds
    this.#onClose = onClose
  }

  get current(): BrowserWindow | null {
    return this.#window
  }

  show(): void {
    this.#window ??= this.#create()
    if (this.#window.isMinimized()) this.#window.restore()
    this.#window.show()
  }

  send(event: WindowEvent): void {
    this.#window?.webContents.send(EVENT_CHANNEL, event)
  }

  #create(): BrowserWindow {
    const { maximized, ...place } = this.#bounds && isOnScreen(this.#bounds) ? this.#bounds : { maximized: false }
    const window = new BrowserWindow({
      width: 1280,
      height: 800,
      ...place,
      minWidth: 900,
      minHeight: 600,
      title: 'Weir',
      icon: assetPath('icon.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#171c1f' : '#ffffff',
      webPreferences: {
        preload: join(bundleDir, 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    })
    addTextMenu(window)
    if (maximized) window.maximize()
    window.on('close', () => {
      this.#bounds = { ...window.getNormalBounds(), maximized: window.isMaximized() }
      this.#window = null
      this.#onClose(this.#bounds)
    })
    window.webContents.on('render-process-gone', (_, { reason }) => reason === 'clean-exit' || window.reload())
    void window.loadURL(PAGE_URL)
    return window
  }
}
