import type { WebStatus } from '../../../shared/model/web'
import { InputError } from '../../../shared/util/errors'
import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import { type Binding, type Listening, SettingServer } from '../../platform/http/setting-server'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { SignIns } from './sign-ins'

interface Needs {
  settings: SettingsStore
  events: Events
  log: EventLog
  signIns: SignIns
}

/** The last three may be blank. */
export interface WebBinding extends Binding {
  address: string
  certificate: string
  key: string
}

type ServeWeb = (binding: WebBinding) => Promise<Listening>

/** Serves the window to browsers. */
export class WebInterface extends SettingServer<WebBinding> {
  readonly #with: Needs
  readonly #serve: ServeWeb

  constructor(needs: Needs, serve: ServeWeb) {
    super(needs)
    this.#with = needs
    this.#serve = serve
  }

  async status(): Promise<WebStatus> {
    const { isRunning, problem } = await this.state()
    const { hasPassword, sessions } = this.#with.signIns
    return { url: isRunning ? this.binding.address || this.#directUrl() : null, problem, hasPassword, sessions }
  }

  protected fromSettings(): WebBinding & { isOn: boolean } {
    const { web, webHost, webPort, webAddress, webCertificate, webKey } = this.#with.settings.current
    const files = { certificate: webCertificate, key: webKey }
    return { isOn: web, host: webHost || '127.0.0.1', port: webPort, address: webAddress, ...files }
  }

  protected open(binding: WebBinding): Promise<Listening> {
    if (!this.#with.signIns.hasPassword)
      throw new InputError(
        'The web interface needs a password. Set one in Settings → Web, or with “weir web password”.',
      )
    return this.#serve(binding)
  }

  protected describe(): string {
    const { address } = this.binding
    return `The web interface is at ${this.#directUrl()}${address && ` and ${address}`}`
  }

  #directUrl(): string {
    return `${this.binding.certificate ? 'https' : 'http'}://${this.authority}/`
  }
}
