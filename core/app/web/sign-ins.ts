import { hash } from 'node:crypto'
import { join } from 'node:path'
import * as z from 'zod'
import type { WebSession } from '../../../shared/model/web'
import { InputError } from '../../../shared/util/errors'
import { DAY, HOUR } from '../../../shared/util/units'
import type { Events } from '../../platform/events'
import { newId } from '../../platform/ids'
import { Serial } from '../../platform/serial'
import { JsonFile, type Storage } from '../../platform/storage/json-file'
import { GuessThrottle } from './guess-throttle'
import { hashedPasswordSchema, hashPassword, isPassword } from './password'

const MAX_IDLE_MS = 30 * DAY
export const MAX_SESSION_MS = 365 * DAY
const MAX_SESSIONS = 100

const sessionSchema = z.object({
  id: z.string(),
  /** The cookie itself is not stored, so that a copy of the file signs nobody in. */
  tokenHash: z.string(),
  device: z.string(),
  createdAt: z.iso.datetime(),
  usedAt: z.iso.datetime(),
})
type Session = z.infer<typeof sessionSchema>

const fileSchema = z.object({ password: hashedPasswordSchema.nullable(), sessions: z.array(sessionSchema) })
type Content = z.infer<typeof fileSchema>

export type SignIn = { kind: 'right'; token: string } | { kind: 'wrong' } | { kind: 'too-soon'; waitMs: number }

function isLive({ createdAt, usedAt }: Session): boolean {
  return Date.now() < Math.min(Date.parse(createdAt) + MAX_SESSION_MS, Date.parse(usedAt) + MAX_IDLE_MS)
}

/** The web interface's password, and the browsers that have given it. */
export class SignIns {
  readonly #file: JsonFile<Content>
  readonly #events: Events
  readonly #changes = new Serial()
  readonly #throttle = new GuessThrottle()
  #content: Content

  constructor({ storage, events }: { storage: Storage; events: Events }) {
    this.#file = new JsonFile(storage, join(storage.configDir, 'web.json'), { schema: fileSchema })
    this.#events = events
    this.#content = this.#file.load() ?? { password: null, sessions: [] }
  }

  get hasPassword(): boolean {
    return this.#content.password !== null
  }

  /** The last used comes first. */
  get sessions(): WebSession[] {
    return this.#live()
      .map(({ id, device, createdAt, usedAt }) => ({ id, device, createdAt, usedAt }))
      .sort((one, other) => other.usedAt.localeCompare(one.usedAt))
  }

  /** The password that is set already changes nothing, since a service may be given it at every start. */
  ensurePassword(password: string): Promise<void> {
    return this.#changes.run(async () => {
      const stored = this.#content.password
      if (!stored || !(await isPassword(password, stored))) await this.#replacePassword(password)
    })
  }

  setPassword(password: string): Promise<void> {
    return this.#changes.run(() => this.#replacePassword(password))
  }

  async signIn(guess: string, address: string, device: string): Promise<SignIn> {
    const waitMs = this.#throttle.admit(address)
    if (waitMs > 0) return { kind: 'too-soon', waitMs }
    return this.#changes.run(async (): Promise<SignIn> => {
      const { password } = this.#content
      if (!password || !(await isPassword(guess, password))) return { kind: 'wrong' }
      this.#throttle.wasRight(address)
      const [token, now] = [newId(32), new Date().toISOString()]
      const session = { id: newId(), tokenHash: hash('sha256', token), device, createdAt: now, usedAt: now }
      this.#content = { password, sessions: [...this.#live(), session].slice(-MAX_SESSIONS) }
      // A full disk is just when one has to get in and remove a download. The session then lasts until a restart.
      await this.#save(this.#content).catch(() => this.#events.changed('web'))
      return { kind: 'right', token }
    })
  }

  /** The id of the cookie's session, or null. Using a session keeps it alive. */
  use(token = ''): string | null {
    const tokenHash = hash('sha256', token)
    const session = this.#live().find((one) => one.tokenHash === tokenHash)
    if (session && Date.now() - Date.parse(session.usedAt) > HOUR) {
      session.usedAt = new Date().toISOString()
      // A full disk is no reason to turn a session away.
      this.#changes.run(() => this.#save(this.#content)).catch(() => {})
    }
    return session?.id ?? null
  }

  /** Ends one session, or else all. Gives how many. */
  end(id?: string): Promise<number> {
    return this.#changes.run(async () => {
      const live = this.#live()
      const sessions = live.filter((session) => id !== undefined && session.id !== id)
      if (id !== undefined && sessions.length === live.length) throw new InputError(`There is no session “${id}”`)
      // They end now, even if that cannot be saved.
      this.#content = { ...this.#content, sessions }
      await this.#save(this.#content)
      return live.length - sessions.length
    })
  }

  idle(): Promise<void> {
    return this.#changes.idle()
  }

  #live(): Session[] {
    return this.#content.sessions.filter(isLive)
  }

  async #replacePassword(password: string): Promise<void> {
    await this.#save({ password: await hashPassword(password), sessions: [] })
    this.#throttle.clear()
  }

  async #save(content: Content): Promise<void> {
    await this.#file.save(content)
    this.#content = content
    this.#events.changed('web')
  }
}
