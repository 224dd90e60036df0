import type * as z from 'zod'
import type { QueueMove, TransferDetails } from '../../../shared/model/transfer'
import { WeirError } from '../../../shared/util/errors'
import type { Answer } from '../../platform/fetch/transport'
import { ClientDown, Refusal } from '../transfers/refusals'
import type { TorrentSource } from '../transfers/torrent-source'
import type { SeedLimits } from '../transfers/transfer-format'
import type { ClientConnection, Headers } from './client-connection'
import {
  filesSchema,
  type Listed,
  peersSchema,
  pieceStatesSchema,
  preferencesSchema,
  propertiesSchema,
  spansSchema,
  statusOf,
  TRACKER_STATES,
  torrentsSchema,
  trackersSchema,
} from './qbittorrent-answers'
import { type Order, onOneLine, type PieceMap, type RemoteApi, type RemoteStatus } from './remote-api'
import { CATCH_UP_MS } from './waiting'

type Fields = Record<string, string>

const PIECE_HELD = 2
const QUEUE_CALLS: Record<QueueMove, string> = {
  top: 'topPrio',
  up: 'increasePrio',
  down: 'decreasePrio',
  bottom: 'bottomPrio',
}

function limitFields({ ratio, minutes, idleMinutes }: SeedLimits): Fields {
  return {
    ratioLimit: String(ratio),
    seedingTimeLimit: String(Math.ceil(minutes)),
    inactiveSeedingTimeLimit: String(Math.ceil(idleMinutes)),
  }
}

/** qBittorrent's Web API, from 4.1 to 5.2. */
export class Qbittorrent implements RemoteApi {
  readonly canHold = true
  readonly addsWithLimits = true
  readonly countsPadding = false
  readonly #connection: ClientConnection
  /** qBittorrent's ids by info-hash, where they differ: it knows a hybrid torrent by its v2 hash, not its v1. */
  readonly #ids = new Map<string, string>()
  /** Info-hashes that qBittorrent's whole list did not have, so that polls do not fetch that list again for them. */
  readonly #absent = new Set<string>()
  #wholeList: Promise<Listed[]> | null = null

  constructor(connection: ClientConnection) {
    this.#connection = connection
  }

  async version(): Promise<string> {
    const answer = await this.#ask('app/version')
    const [, version] = /^v?(\d[\w.]{0,30})$/.exec(answer.bytes.toString().trim()) ?? []
    if (answer.status !== 200 || !version) throw this.#connection.unexpected(answer)
    return `qBittorrent ${version}`
  }

  async list(hashes: string[]): Promise<Map<string, RemoteStatus>> {
    const answer = await this.#ask('torrents/info', { hashes: hashes.map((hash) => this.#idOf(hash)).join('|') })
    const found = this.#pick(this.#connection.read(answer, torrentsSchema), hashes)
    if (hashes.every((hash) => found.has(hash) || this.#absent.has(hash))) return found

    this.#wholeList ??= this.#get('torrents/info', torrentsSchema).finally(() => {
      this.#wholeList = null
    })
    const all = new Map([...this.#pick(await this.#wholeList, hashes), ...found])
    for (const hash of hashes) if (!all.has(hash)) this.#absent.add(hash)
    return all
  }

  async find(hash: string): Promise<RemoteStatus | undefined> {
    this.#absent.delete(hash)
    const status = (await this.list([hash])).get(hash)
    this.#absent.delete(hash)
    return status
  }

  async add(source: TorrentSource, order: Order): Promise<boolean> {
    const { savePath, category, paused, limits, inOrder, hold } = order
    const form = new FormData()
    const fields = {
      // qBittorrent 4 reads `paused`, and 5 reads `stopped`.
      paused,
      stopped: paused,
      ...(savePath && { savepath: savePath, autoTMM: false }),
      ...(category && { category }),
      ...limitFields(limits),
      ...(inOrder && { sequentialDownload: true }),
      ...(hold && { stopCondition: 'MetadataReceived' }),
    }
    for (const [name, value] of Object.entries(fields)) form.set(name, String(value))
    if (source.bytes) {
      const file = new Blob([Buffer.from(source.bytes)], { type: 'application/x-bittorrent' })
      form.set('torrents', file, `${source.infoHash}.torrent`)
    } else form.set('urls', onOneLine(source.magnet))

    const answer = await this.#ask('torrents/add', form)
    if (answer.status === 415) throw new Refusal(`${this.#connection.client.name} cannot read this .torrent file`)
    return answer.status !== 409 && this.#accepted(answer).bytes.toString() !== 'Fails.'
  }

  async adjust(): Promise<void> {}

  async setWanted(hash: string, fileIndexes: number[], isWanted: boolean): Promise<void> {
    const fields = { hash: this.#idOf(hash), id: fileIndexes.join('|'), priority: isWanted ? '1' : '0' }
    this.#accepted(await this.#ask('torrents/filePrio', fields))
  }

  pause(hash: string): Promise<void> {
    return this.#command(hash, 'stop', 'pause')
  }

  resume(hash: string): Promise<void> {
    return this.#command(hash, 'start', 'resume')
  }

  async remove(hash: string, deleteFiles: boolean): Promise<void> {
    this.#accepted(await this.#ask('torrents/delete', { hashes: this.#idOf(hash), deleteFiles: String(deleteFiles) }))
  }

  async setLimits(hash: string, limits: SeedLimits): Promise<void> {
    // Versions from 5.2 also want to be told what to do at the limit.
    const fields = { hashes: this.#idOf(hash), ...limitFields(limits), shareLimitAction: 'Default' }
    this.#accepted(await this.#ask('torrents/setShareLimits', fields))
  }

  async setForced(hash: string, isForced: boolean): Promise<void> {
    this.#accepted(await this.#ask('torrents/setForceStart', { hashes: this.#idOf(hash), value: String(isForced) }))
  }

  /** qBittorrent has only a toggle for this, so the present state is read first. */
  async setInOrder(hash: string, inOrder: boolean): Promise<void> {
    if ((await this.find(hash))?.inOrder === inOrder) return
    this.#accepted(await this.#ask('torrents/toggleSequentialDownload', { hashes: this.#idOf(hash) }))
  }

  async moveInQueue(hashes: string[], to: QueueMove): Promise<void> {
    const answer = await this.#ask(`torrents/${QUEUE_CALLS[to]}`, {
      hashes: hashes.map((hash) => this.#idOf(hash)).join('|'),
    })
    if (answer.status === 409) throw new WeirError(`${this.#connection.client.name} has its queue switched off`)
    this.#accepted(answer)
  }

  async announce(hash: string): Promise<void> {
    this.#accepted(await this.#ask('torrents/reannounce', { hashes: this.#idOf(hash) }))
  }

  async addTrackers(hash: string, urls: string[]): Promise<void> {
    this.#accepted(
      await this.#ask('torrents/addTrackers', { hash: this.#idOf(hash), urls: urls.map(onOneLine).join('\n') }),
    )
  }

  async isPrivate(hash: string): Promise<boolean | null> {
    return (await this.#get(`torrents/properties?hash=${this.#idOf(hash)}`, propertiesSchema)).is_private
  }

  async recheck(hash: string): Promise<void> {
    this.#accepted(await this.#ask('torrents/recheck', { hashes: this.#idOf(hash) }))
  }

  async move(hash: string, folder: string): Promise<void> {
    const answer = await this.#ask('torrents/setLocation', { hashes: this.#idOf(hash), location: folder })
    if (answer.status === 403 || answer.status === 409)
      throw new WeirError(`${this.#connection.client.name} cannot make or write to ${folder}`)
    this.#accepted(answer)
  }

  /** qBittorrent updates its torrents' statuses only at an interval, which its user sets. */
  async lagMs(): Promise<number> {
    const { refresh_interval } = await this.#get('app/preferences', preferencesSchema)
    return Math.max(CATCH_UP_MS, 3 * refresh_interval)
  }

  async pieces(hash: string): Promise<PieceMap> {
    const states = await this.#get(`torrents/pieceStates?hash=${this.#idOf(hash)}`, pieceStatesSchema)
    const files = await this.#get(`torrents/files?hash=${this.#idOf(hash)}`, spansSchema)
    return {
      held: states.map((state) => state === PIECE_HELD),
      spans: files.map(({ size, piece_range }) => (size > 0 ? piece_range : [0, -1])),
    }
  }

  async files(hash: string): Promise<TransferDetails['files']> {
    const files = await this.#get(`torrents/files?hash=${this.#idOf(hash)}`, filesSchema)
    return files.map(({ name, size, progress, priority }) => ({ path: name, size, progress, wanted: priority > 0 }))
  }

  async heldUnticked(hash: string): Promise<number> {
    const unticked = (await this.files(hash)).filter(({ wanted }) => !wanted)
    return unticked.reduce((sum, { size, progress }) => sum + Math.floor(size * progress), 0)
  }

  async swarm(hash: string): Promise<Pick<TransferDetails, 'peers' | 'trackers'>> {
    const { peers } = await this.#get(`sync/torrentPeers?hash=${this.#idOf(hash)}`, peersSchema)
    const trackers = await this.#get(`torrents/trackers?hash=${this.#idOf(hash)}`, trackersSchema)
    return {
      peers: Object.entries(peers).map(([address, { client, dl_speed, up_speed }]) => ({
        address,
        client,
        downloadSpeed: dl_speed,
        uploadSpeed: up_speed,
      })),
      trackers: trackers
        .filter(({ url }) => url.includes('://'))
        .map(({ url, status, msg }) => ({ url, status: msg || (TRACKER_STATES[status] ?? 'Not working') })),
    }
  }

  #idOf(hash: string): string {
    return this.#ids.get(hash) ?? hash
  }

  #pick(torrents: Listed[], hashes: string[]): Map<string, RemoteStatus> {
    const wanted = new Set(hashes)
    const found = new Map<string, RemoteStatus>()
    for (const listed of torrents) {
      const hash = [listed.hash, listed.infohash_v1].find((one) => wanted.has(one))
      if (!hash) continue
      if (hash !== listed.hash) this.#ids.set(hash, listed.hash)
      this.#absent.delete(hash)
      found.set(hash, statusOf(listed))
    }
    return found
  }

  async #command(hash: string, since5: string, before5: string): Promise<void> {
    const fields = { hashes: this.#idOf(hash) }
    const answer = await this.#ask(`torrents/${since5}`, fields)
    this.#accepted(answer.status === 404 ? await this.#ask(`torrents/${before5}`, fields) : answer)
  }

  #accepted(answer: Answer): Answer {
    if (answer.status >= 300) throw this.#connection.unexpected(answer)
    return answer
  }

  async #get<Content>(path: string, schema: z.ZodType<Content>): Promise<Content> {
    return this.#connection.read(await this.#ask(path), schema)
  }

  #ask(path: string, fields?: Fields | FormData): Promise<Answer> {
    return this.#connection.inSession(
      () => this.#signIn(),
      (session) => this.#send(path, session, fields),
      403,
    )
  }

  async #signIn(): Promise<Headers> {
    const { name, user, password } = this.#connection.client
    const answer = await this.#send('auth/login', {}, { username: user, password })
    const text = answer.bytes.toString()
    if (answer.status === 401 || text === 'Fails.') return this.#connection.lockOut()
    if (answer.status === 403)
      throw new ClientDown(`${name} has banned this address for now, as it does after several wrong passwords`)
    if (answer.status !== 204 && text !== 'Ok.') throw this.#connection.unexpected(answer)
    // The cookie's name differs between versions and set-ups.
    const cookies = answer.headers['set-cookie']?.split('\n').map((cookie) => cookie.split(';')[0])
    return cookies ? { cookie: cookies.join('; ') } : {}
  }

  async #send(path: string, session: Headers, fields?: Fields | FormData): Promise<Answer> {
    const url = `${this.#connection.client.url}/api/v2/${path}`
    const encoded = fields && new Response(fields instanceof FormData ? fields : new URLSearchParams(fields))
    const headers = { ...session, ...Object.fromEntries(encoded?.headers ?? []) }
    const answer = await this.#connection.send(url, headers, encoded && Buffer.from(await encoded.arrayBuffer()))
    // qBittorrent's own refusals name no scheme, so one that does is a proxy's.
    const isByProxy = answer.status === 401 && 'www-authenticate' in answer.headers
    return isByProxy ? this.#connection.lockOut({ isByProxy }) : answer
  }
}
