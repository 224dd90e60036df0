import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import { type Listening, SettingServer } from '../../platform/http/setting-server'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { Documents } from './documents'
import type { PublishBinding } from './feed-server'

interface Needs {
  settings: SettingsStore
  events: Events
  log: EventLog
}

/** Serves the feeds that Weir makes to other readers. */
export class Publisher extends SettingServer<PublishBinding> {
  readonly #settings: SettingsStore
  readonly #documents: Documents

  constructor(needs: Needs, documents: Documents) {
    super(needs)
    this.#settings = needs.settings
    this.#documents = documents
  }

  /** Where a feed that Weir makes is, or would be, published. */
  async addressOf(feedId: string): Promise<{ url: string; isPublished: boolean }> {
    const { isRunning } = await this.state()
    const { token } = this.binding
    const url = `http://${this.authority}/feeds/${feedId}.xml${token && `?token=${encodeURIComponent(token)}`}`
    return { url, isPublished: isRunning }
  }

  /** The port on which anything on this machine may read the feeds, if there is one. */
  get openPort(): number | null {
    const { isOn, token } = this.binding
    return isOn && !token ? this.port : null
  }

  protected fromSettings(): PublishBinding & { isOn: boolean } {
    const { publish, publishHost, publishPort, publishToken } = this.#settings.current
    return { isOn: publish, host: publishHost || '127.0.0.1', port: publishPort, token: publishToken }
  }

  protected async open(binding: PublishBinding): Promise<Listening> {
    return (await import('./feed-server')).serveFeeds(binding, this.#documents)
  }

  protected describe(): string {
    return `Publishing feeds at http://${this.authority}/`
  }
}
