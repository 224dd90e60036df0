import { mkdir, readdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { readMetainfo } from '../../core/downloads/transfers/metainfo'
import { listenOnLoopback } from '../../e2e/support/loopback'
import type { ClientDraft } from '../../shared/model/client'

interface Received {
  infoHash: string
  /** The places of the files that are wanted. */
  ticked: number[]
}

/** What Weir hands its torrents to. */
export interface Receiver {
  draft: Pick<ClientDraft, 'name' | 'type' | 'url'>
  /** All that it has been given so far, in order. */
  collect(): Promise<Received[]>
  close(): Promise<void>
}

function receive(torrent: Buffer): Received {
  const { infoHash, files } = readMetainfo({ torrent })
  return { infoHash, ticked: files.map((_, index) => index) }
}

/** Answers as qBittorrent does, and has finished each download by the time that it is next asked. */
export async function startInstantClient(): Promise<Receiver> {
  const received: Received[] = []
  const present = new Map<string, Received>()

  async function answer(path: string, form: FormData): Promise<unknown> {
    const field = (name: string): string[] => form.get(name)?.toString().split('|') ?? []
    if (path === 'app/version') return 'v4.6.0'
    if (path === 'torrents/info') {
      const hashes = form.has('hashes') ? field('hashes').filter((hash) => present.has(hash)) : [...present.keys()]
      return hashes.map((hash) => ({ hash, state: 'stalledUP', progress: 1, size: 1, total_size: 1 }))
    }
    if (path === 'torrents/add') {
      const torrent = receive(Buffer.from(await (form.get('torrents') as Blob).arrayBuffer()))
      received.push(torrent)
      present.set(torrent.infoHash, torrent)
    }
    const changed = path === 'torrents/filePrio' && present.get(String(form.get('hash')))
    if (changed) {
      const places = field('id').map(Number)
      const others = changed.ticked.filter((place) => !places.includes(place))
      changed.ticked = form.get('priority') === '0' ? others : [...others, ...places]
    }
    if (path === 'torrents/delete') for (const hash of field('hashes')) present.delete(hash)
    return /^torrents\/(files|pieceStates)/.test(path) ? [] : /properties|preferences/.test(path) ? {} : 'Ok.'
  }

  const server = await listenOnLoopback(async (request, response) => {
    const type = request.headers['content-type']
    const sent = new Response(new Uint8Array(await buffer(request)), { headers: { 'content-type': type ?? '' } })
    const body = await answer(request.url?.replace('/api/v2/', '') ?? '', type ? await sent.formData() : new FormData())
    response.end(typeof body === 'string' ? body : JSON.stringify(body))
  })
  return {
    draft: { name: 'client', type: 'qbittorrent', url: server.origin },
    collect: async () => received,
    close: server.close,
  }
}

export async function startWatchFolder(parent: string): Promise<Receiver> {
  const folder = join(parent, 'watched')
  await mkdir(folder)
  const received: Received[] = []
  return {
    draft: { name: 'client', type: 'folder', url: folder },
    async collect() {
      // A repair is sorted after the release that it repairs, which came first if both came in one refresh.
      const isFix = (name: string): number => Number(/REPACK|PROPER|\dv2/.test(name))
      for (const name of (await readdir(folder)).sort((a, b) => isFix(a) - isFix(b))) {
        received.push(receive(await readFile(join(folder, name))))
        await rm(join(folder, name))
      }
      return received
    },
    close: async () => {},
  }
}
