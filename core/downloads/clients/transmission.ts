import { win32 } from 'node:path'
import * as z from 'zod'
import type { QueueMove, TransferDetails } from '../../../shared/model/transfer'
import { WeirError } from '../../../shared/util/errors'
import type { Answer } from '../../platform/fetch/transport'
import { ClientDown, Refusal } from '../transfers/refusals'
import type { TorrentSource } from '../transfers/torrent-source'
import type { SeedLimits } from '../transfers/transfer-format'
import type { ClientConnection, Headers } from './client-connection'
import {
  CLIENT_LIMIT,
  NO_LIMIT,
  type Order,
  onOneLine,
  type PieceMap,
  type RemoteApi,
  type RemoteStatus,
} from './remote-api'
import {
  announceTimesSchema,
  filesSchema,
  LIMIT_MODES,
  pieceMapOf,
  piecesSchema,
  privacySchema,
  statusOf,
  swarmSchema,
  torrentSchema,
} from './transmission-answers'
import { askUntil, CATCH_UP_MS } from './waiting'

const SESSION_HEADER = 'x-transmission-session-id'
const sessionSchema = z.object({ version: z.string(), 'download-dir': z.string().default('') })

/** Completes the address, since people give the bare host or the address of the web interface. */
function rpcAddress(url: string): string {
  if (url.endsWith('/rpc')) return url
  return new URL(url).pathname === '/' ? `${url}/transmission/rpc` : `${url.replace(/\/web$/, '')}/rpc`
}

/** Transmission has no limit on the time spent seeding, so `minutes` is left out. */
function limitFields({ ratio, idleMinutes }: SeedLimits): object {
  const modeOf = (limit: number): number =>
    limit === CLIENT_LIMIT ? LIMIT_MODES.client : limit === NO_LIMIT ? LIMIT_MODES.none : LIMIT_MODES.own
  return {
    seedRatioMode: modeOf(ratio),
    seedIdleMode: modeOf(idleMinutes),
    ...(ratio >= 0 && { seedRatioLimit: ratio }),
    ...(idleMinutes >= 0 && { seedIdleLimit: idleMinutes }),
  }
}

/** Transmission's RPC. */
export class Transmission implements RemoteApi {
  readonly canHold = false
  readonly addsWithLimits = false
  readonly countsPadding = true
  readonly #connection: ClientConnection

  constructor(connection: ClientConnection) {
    this.#connection = connection
  }

  async version(): Promise<string> {
    const { version } = await this.#call('session-get', {}, sessionSchema)
    return `Transmission ${version.split(' ')[0]}`
  }

  async list(hashes: string[]): Promise<Map<string, RemoteStatus>> {
    const torrents = await this.#get(hashes, torrentSchema)
    return new Map(torrents.map((torrent) => [torrent.hashString, statusOf(torrent)]))
  }

  async find(hash: string): Promise<RemoteStatus | undefined> {
    return (await this.list([hash])).get(hash)
  }

  async add(source: TorrentSource, { savePath, paused }: Order): Promise<boolean> {
    const fields = {
      ...(source.bytes
        ? { metainfo: Buffer.from(source.bytes).toString('base64') }
        : { filename: onOneLine(source.magnet) }),
      ...(savePath && { 'download-dir': await this.#fullPath(savePath) }),
      paused,
    }
    const added = await this.#call('torrent-add', fields, z.object({ 'torrent-added': z.unknown().optional() }))
    return added['torrent-added'] !== undefined
  }

  adjust(hash: string, { category, limits, inOrder }: Order): Promise<void> {
    return this.#command('torrent-set', hash, {
      // A label may not hold a comma.
      ...(category && { labels: [category.replaceAll(',', ' ')] }),
      ...(inOrder && { sequential_download: true }),
      ...limitFields(limits),
    })
  }

  setLimits(hash: string, limits: SeedLimits): Promise<void> {
    return this.#command('torrent-set', hash, limitFields(limits))
  }

  /** Transmission starts a torrent past its queue without marking it as forced, so there is nothing to undo. */
  async setForced(hash: string, isForced: boolean): Promise<void> {
    if (isForced) await this.#command('torrent-start-now', hash)
  }

  /** A version that does not know the field ignores it, so the outcome is read back. */
  async setInOrder(hash: string, inOrder: boolean): Promise<void> {
    await this.#command('torrent-set', hash, { sequential_download: inOrder })
    if ((await this.find(hash))?.inOrder !== inOrder)
      throw new WeirError(
        `${this.#connection.client.name} cannot download in order. That takes Transmission 4.1 or later`,
      )
  }

  async moveInQueue(ids: string[], to: QueueMove): Promise<void> {
    await this.#call(`queue-move-${to}`, { ids }, z.unknown())
  }

  /** Transmission silently ignores this within the tracker's shortest interval, so the outcome is read back. */
  async announce(hash: string): Promise<void> {
    const times = async (): Promise<string> => JSON.stringify(await this.#get([hash], announceTimesSchema))
    const before = await times()
    await this.#command('torrent-reannounce', hash)
    if ((await askUntil(times, (now) => now !== before, CATCH_UP_MS)) === before)
      throw new WeirError(`${this.#connection.client.name} did not announce. It waits a few minutes between announces`)
  }

  addTrackers(hash: string, urls: string[]): Promise<void> {
    return this.#command('torrent-set', hash, { trackerAdd: urls })
  }

  async isPrivate(hash: string): Promise<boolean | null> {
    return (await this.#get([hash], privacySchema))[0]?.isPrivate ?? null
  }

  setWanted(hash: string, fileIndexes: number[], isWanted: boolean): Promise<void> {
    return this.#command('torrent-set', hash, { [isWanted ? 'files-wanted' : 'files-unwanted']: fileIndexes })
  }

  pause(hash: string): Promise<void> {
    return this.#command('torrent-stop', hash)
  }

  resume(hash: string): Promise<void> {
    return this.#command('torrent-start', hash)
  }

  remove(hash: string, deleteFiles: boolean): Promise<void> {
    return this.#command('torrent-remove', hash, { 'delete-local-data': deleteFiles })
  }

  recheck(hash: string): Promise<void> {
    return this.#command('torrent-verify', hash)
  }

  move(hash: string, folder: string): Promise<void> {
    return this.#command('torrent-set-location', hash, { location: folder, move: true })
  }

  async lagMs(): Promise<number> {
    return CATCH_UP_MS
  }

  async pieces(hash: string): Promise<PieceMap> {
    const [torrent] = await this.#get([hash], piecesSchema)
    return torrent ? pieceMapOf(torrent) : { held: [], spans: [] }
  }

  async files(hash: string): Promise<TransferDetails['files']> {
    return (await this.#get([hash], filesSchema)).flatMap(({ files, fileStats }) =>
      files.map(({ name, length, bytesCompleted }, index) => ({
        path: name,
        size: length,
        progress: length > 0 ? bytesCompleted / length : 1,
        wanted: fileStats[index]?.wanted ?? true,
      })),
    )
  }

  async heldUnticked(): Promise<number> {
    return 0
  }

  async swarm(hash: string): Promise<Pick<TransferDetails, 'peers' | 'trackers'>> {
    const [{ peers = [], trackerStats = [] } = {}] = await this.#get([hash], swarmSchema)
    return {
      peers: peers.map(({ address, port, clientName, rateToClient, rateToPeer }) => ({
        address: `${address}:${port}`,
        client: clientName,
        downloadSpeed: rateToClient,
        uploadSpeed: rateToPeer,
      })),
      trackers: trackerStats.map((one) => ({
        url: one.announce,
        status: one.lastAnnounceResult || 'Not contacted yet',
      })),
    }
  }

  /** Transmission takes only full paths. `win32.isAbsolute` accepts those of the other systems too. */
  async #fullPath(path: string): Promise<string> {
    if (win32.isAbsolute(path)) return path
    const session = await this.#call('session-get', {}, sessionSchema)
    return `${session['download-dir'].replace(/[\\/]$/, '')}/${path}`
  }

  async #get<Schema extends z.ZodObject>(ids: string[], schema: Schema): Promise<z.output<Schema>[]> {
    const fields = Object.keys(schema.shape)
    return (await this.#call('torrent-get', { ids, fields }, z.object({ torrents: z.array(schema) }))).torrents
  }

  async #command(method: string, hash: string, fields = {}): Promise<void> {
    await this.#call(method, { ids: [hash], ...fields }, z.unknown())
  }

  async #call<Content>(method: string, fields: object, schema: z.ZodType<Content>): Promise<Content> {
    const answer = await this.#connection.inSession(
      () => this.#signIn(),
      (session) => this.#send(method, fields, session),
      409,
    )
    const reply = this.#connection.read(answer, z.object({ result: z.string(), arguments: z.unknown().optional() }))
    if (reply.result !== 'success' && reply.result !== 'duplicate torrent') {
      const Failure = method === 'torrent-add' && /corrupt|unrecognized/i.test(reply.result) ? Refusal : WeirError
      throw new Failure(`${this.#connection.client.name} answered: ${reply.result}`)
    }
    const content = schema.safeParse(reply.arguments)
    if (!content.success) throw this.#connection.unexpected(answer)
    return content.data
  }

  async #signIn(): Promise<Headers> {
    const id = (await this.#send('session-get', {}, {})).headers[SESSION_HEADER]
    return id ? { [SESSION_HEADER]: id } : {}
  }

  async #send(method: string, fields: object, session: Headers): Promise<Answer> {
    const { name, url } = this.#connection.client
    const headers = { ...session, 'content-type': 'application/json' }
    const body = Buffer.from(JSON.stringify({ method, arguments: fields }))
    const answer = await this.#connection.send(rpcAddress(url), headers, body)
    if (answer.status === 401) return this.#connection.lockOut()
    if (answer.status === 403 || answer.status === 421)
      throw new ClientDown(`${name} does not admit this computer. See its rpc-whitelist and rpc-host-whitelist`)
    return answer
  }
}
