import { readFile } from 'node:fs/promises'
import parseTorrent from 'parse-torrent'
import WebTorrent from 'webtorrent'
import { messageOf } from '../../../shared/errors'
import { magnetParameters } from '../../../shared/magnet'
import { SECOND } from '../../../shared/units'
import { FileDisturbed } from '../files/piece-files'
import type { EngineCalls, EngineEvent, Job, LookUp, NetworkOptions } from '../protocol'
import { ActiveTorrent } from './active-torrent'
import { reachable } from './reachable'

type Async<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends (input: infer Input) => infer Output
    ? (input: Input) => Output | Promise<Output>
    : never
}

/** Runs the torrents that it is told to, and reports. What runs when is decided in the main process. */
export class Engine implements Async<EngineCalls> {
  readonly #emit: (event: EngineEvent) => void
  readonly #active = new Map<string, ActiveTorrent>()
  /** Peers that sent a magnet's metadata, who are asked first for its payload. */
  readonly #knownPeers = new Map<string, string[]>()
  #client!: WebTorrent

  constructor(emit: (event: EngineEvent) => void) {
    this.#emit = emit
    setInterval(() => {
      for (const active of this.#active.values()) void active.flush()
      this.#report([...this.#active.values()])
    }, SECOND)
  }

  configure({ dht, lsd, portForwarding, torrentPort }: NetworkOptions): void {
    const forwarding = { natUpnp: portForwarding, natPmp: portForwarding }
    // µTP and WebRTC need native modules that crash or will not package, and WebRTC would call on STUN servers.
    this.#client = new WebTorrent({ dht, lsd, torrentPort, ...forwarding, utp: false, tracker: { wrtc: false } })
    this.#client.on('error', (error) => process.emit('uncaughtException', error))
  }

  limit({ download, upload }: { download: number; upload: number }): void {
    this.#client.throttleDownload(download || -1)
    this.#client.throttleUpload(upload || -1)
  }

  async lookUp({ infoHash, magnet, publicOnly }: LookUp): Promise<void> {
    // Only the trackers and peers are passed on: a magnet's other parameters name addresses to fetch.
    const parameters = magnetParameters(magnet)
    const announce = [...parameters].flatMap(([name, value]) => (/^tr(\.\d+)?$/.test(name) ? value : []))
    const source = await reachable(
      { infoHash, announce, urlList: [], peerAddresses: parameters.getAll('x.pe') },
      publicOnly,
    )
    await this.stop(infoHash)
    const active = this.#add(source, null)
    active.onMetadata((torrent) => {
      this.#knownPeers.set(infoHash, active.peerAddresses)
      this.#emit({ type: 'metadata', infoHash, torrent: Buffer.from(torrent).toString('base64') })
    })
  }

  async run(job: Job): Promise<void> {
    const source = await reachable(await parseTorrent(await readFile(job.torrentPath)), job.publicOnly)
    await this.stop(job.infoHash)
    this.#add({ ...source, peerAddresses: this.#knownPeers.get(job.infoHash) ?? [] }, job)
    this.#knownPeers.delete(job.infoHash)
  }

  /** Pausing in WebTorrent leaves connections open and bytes flowing, so a stopped torrent is taken out altogether. */
  async stop(infoHash: string): Promise<void> {
    const active = this.#active.get(infoHash)
    if (!active) return
    this.#active.delete(infoHash)
    await active.destroy()
    this.#report([active])
  }

  swarm(infoHash: string): ReturnType<EngineCalls['swarm']> {
    return this.#active.get(infoHash)?.swarm() ?? { peers: [], trackers: [] }
  }

  async quit(): Promise<void> {
    await Promise.all([...this.#active.keys()].map((infoHash) => this.stop(infoHash)))
    await Promise.race([
      Promise.all([ActiveTorrent.goodbyes(), new Promise<void>((done) => this.#client.destroy(done))]),
      new Promise((done) => setTimeout(done, 2 * SECOND)),
    ])
  }

  #add(source: { infoHash: string; peerAddresses?: string[] }, job: Job | null): ActiveTorrent {
    const { infoHash } = source
    const active = new ActiveTorrent(this.#client, source, job, {
      onChange: () => this.#report([active]),
      onFailure: (error) =>
        this.#emit(
          error instanceof FileDisturbed
            ? { type: 'disturbed', infoHash, differing: error.differing }
            : { type: 'failed', infoHash, reason: messageOf(error) },
        ),
    })
    this.#active.set(infoHash, active)
    return active
  }

  #report(torrents: ActiveTorrent[]): void {
    if (torrents.length > 0) this.#emit({ type: 'progress', reports: torrents.map((torrent) => torrent.report()) })
  }
}
