import { app, type BrowserWindow, ipcMain, nativeTheme, type Tray } from 'electron'
import { CALL_CHANNEL } from '../shared/api/channels'
import type { CommandId } from '../shared/api/commands'
import { implement } from '../shared/api/contract'
import { desktopCalls } from '../shared/api/desktop'
import type { WeirEvent } from '../shared/api/events'
import { toReply } from '../shared/api/reply'
import type { Settings } from '../shared/model/settings'
import { messageOf, WeirError } from '../shared/util/errors'
import { SECOND } from '../shared/util/units'
import { CoreSupervisor } from './core-supervisor'
import { desktopHandlers, type Mail } from './desktop-handlers'
import { MainWindow } from './main-window'
import { installMenu } from './menu'
import { Notifier } from './notifier'
import { PAGE_URL, servePage } from './page'
import { setStartAtLogin } from './system/login-item'
import { createTray } from './tray'

/** Well above the five seconds that the engine gets to quit. */
const CLOSE_DEADLINE_MS = 15 * SECOND

/** Joins the core to the window, the menu, the tray and the notifications. */
export class Desktop {
  readonly #configDir: string
  readonly #core: CoreSupervisor
  readonly #mail: Mail = { sources: [], alerts: [] }
  readonly #notifier = new Notifier(process.platform, {
    onClick: () => this.show(),
    onRefused: (message) => this.#alert(message),
  })
  readonly #window = new MainWindow((window) => {
    this.#savingBounds = this.#core.call('settings.set', { changes: { window } }).catch(() => {})
  })
  #state: 'starting' | 'running' | 'quitting' = 'starting'
  #tray: Tray | null = null
  #settings: Settings | null = null
  #savingBounds: Promise<unknown> = Promise.resolve()

  constructor(configDir: string) {
    this.#configDir = configDir
    this.#core = new CoreSupervisor(configDir)
    this.#core.subscribe((event) => this.#onEvent(event))
    // A window that opens while the others close would keep the app from quitting.
    app.once('before-quit', () => (this.#state = 'quitting'))
  }

  get keepsRunning(): boolean {
    return this.#settings?.keepRunning ?? false
  }

  async start({ hidden }: { hidden: boolean }): Promise<void> {
    const settings = this.#followSettings()
    servePage()
    this.#answerCalls()
    installMenu((id) => this.#runFromMenu(id))
    if (!hidden) this.#window.load()
    this.#window.restoreBounds((await settings).window)
    if (this.#state === 'quitting') return
    this.#state = 'running'
    this.#tray = createTray(this.#core, () => this.show())
    if (!hidden || !this.keepsRunning) this.show()
  }

  show(): void {
    if (this.#state === 'running') this.#window.show()
  }

  /** Brings up the Add dialog for each magnet or .torrent file. */
  open(sources: string[]): void {
    this.#mail.sources.push(...sources)
    this.show()
    this.#window.send({ type: 'mail' })
  }

  /** A core that hangs is ended at a deadline. Like a crash, that leaves every stored file whole. */
  close(): Promise<void> {
    this.#tray?.destroy()
    return new Promise((resolve, reject) => {
      const deadline = setTimeout(() => {
        this.#core.kill()
        reject(new WeirError(`Weir did not finish saving in ${CLOSE_DEADLINE_MS / SECOND} s, and was ended`))
      }, CLOSE_DEADLINE_MS)
      this.#savingBounds
        .then(() => this.#core.close())
        .then(resolve, reject)
        .finally(() => clearTimeout(deadline))
    })
  }

  /** On macOS the menu bar outlives the window. */
  #runFromMenu(id: CommandId): void {
    if (id === 'quit') app.quit()
    else if (this.#window.current) this.#window.send({ type: 'command', id })
    else this.show()
  }

  #answerCalls(): void {
    const window = (): BrowserWindow => this.#window.current as BrowserWindow
    const callDesktop = implement(desktopCalls, desktopHandlers(this.#core, window, this.#mail, this.#configDir))
    ipcMain.handle(CALL_CHANNEL, ({ senderFrame }, name: string, input: unknown) => {
      if (senderFrame?.url !== PAGE_URL) throw new Error('Only Weir’s own page may call')
      const asked = [name, input] as [never, never]
      return toReply(name.startsWith('desktop.') ? callDesktop(...asked) : this.#core.call(...asked))
    })
  }

  async #followSettings(): Promise<Settings> {
    const settings = await this.#core.call('settings.get', {})
    const before = this.#settings
    this.#settings = settings
    nativeTheme.themeSource = settings.theme
    // Set at every start while it is on, in case Weir has been moved.
    if (settings.startAtLogin !== (before?.startAtLogin ?? false)) {
      await setStartAtLogin(settings.startAtLogin, this.#configDir).catch((error) => this.#alert(messageOf(error)))
    }
    return settings
  }

  #alert(message: string): void {
    this.#mail.alerts.push(message)
    this.#window.send({ type: 'mail' })
  }

  #onEvent(event: WeirEvent): void {
    if (event.type === 'alert') this.#alert(event.message)
    else this.#window.send(event)
    if (event.type === 'notice' && this.#settings?.notifications) this.#notifier.add(event.notice)
    if (event.type === 'changed' && event.topics.includes('settings') && app.isReady())
      this.#followSettings().catch(() => {})
  }
}
