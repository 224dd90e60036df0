import { buffer } from 'node:stream/consumers'
import { readMetainfo } from '../../core/downloads/transfers/metainfo'
import type { ClientDraft } from '../../shared/model/client'
import { infoHashOfMagnet } from '../../shared/util/magnet'
import { listenOnLoopback } from './loopback'
import { PASSWORD, USER } from './real-clients'

export interface StandIn {
  draft: ClientDraft
  /** Paths under /api/v2, in order. */
  requests: string[]
  torrents: Map<string, { hash: string; state: string }>
  endSessions(): void
  /** The next add is carried out, but its answer never arrives. */
  loseNextAnswer(): void
  close(): Promise<void>
}

type Reply = [status: number, body?: string, headers?: Record<string, string[]>]

/** The ways in which qBittorrent 5.0 and 5.2 differ from Debian's 4.5, behind a proxy at /qbt. */
export async function startStandIn(version: '5.0' | '5.2'): Promise<StandIn> {
  const isNew = version === '5.2'
  const requests: string[] = []
  const torrents: StandIn['torrents'] = new Map()
  let session = 1
  let losesAnswer = false
  const cookie = (): string => `${isNew ? 'QBT_SID_8080' : 'SID'}=s${session}`

  function signIn(form: FormData): Reply {
    if (form.get('username') !== USER || form.get('password') !== PASSWORD) return isNew ? [401] : [200, 'Fails.']
    const headers = { 'set-cookie': ['proxy=1', `${cookie()}; HttpOnly; path=/`] }
    return isNew ? [204, '', headers] : [200, 'Ok.', headers]
  }

  async function add(form: FormData): Promise<Reply> {
    const file = form.get('torrents')
    const hash =
      file instanceof Blob
        ? readMetainfo({ torrent: Buffer.from(await file.arrayBuffer()) }).infoHash
        : infoHashOfMagnet(String(form.get('urls')))
    if (!hash || torrents.has(hash)) return isNew ? [409] : [200, 'Fails.']
    torrents.set(hash, { hash, state: form.get('stopped') === 'true' ? 'stoppedDL' : 'stalledDL' })
    return [200, isNew ? JSON.stringify({ success_count: 1, failure_count: 0, added_torrent_ids: [hash] }) : 'Ok.']
  }

  async function answer(path: string, form: FormData): Promise<Reply> {
    const hashes = form.get('hashes')?.toString().split('|')
    const chosen = [...torrents.values()].filter(({ hash }) => hashes?.includes(hash) ?? true)
    if (path === 'app/version') return [200, `v${version}.0`]
    if (path === 'torrents/info') return [200, JSON.stringify(chosen)]
    if (path === 'torrents/add') return add(form)
    if (path === 'torrents/stop') for (const torrent of chosen) torrent.state = 'stoppedDL'
    else if (path === 'torrents/start') for (const torrent of chosen) torrent.state = 'stalledDL'
    else if (path === 'torrents/delete') for (const { hash } of chosen) torrents.delete(hash)
    else return [404]
    return [isNew ? 204 : 200]
  }

  const server = await listenOnLoopback(async (request, response) => {
    const path = request.url?.replace('/qbt/api/v2/', '') ?? ''
    requests.push(path)
    const type = request.headers['content-type']
    const sent = new Response(new Uint8Array(await buffer(request)), { headers: { 'content-type': type ?? '' } })
    const form = type ? await sent.formData() : new FormData()
    const isSignedIn = request.headers.cookie?.split('; ').includes(cookie())
    const [status, body, headers]: Reply =
      path === 'auth/login' ? signIn(form) : isSignedIn ? await answer(path, form) : [403]
    if (losesAnswer && path === 'torrents/add') {
      losesAnswer = false
      response.destroy()
    } else response.writeHead(status, headers).end(body)
  })
  return {
    draft: { name: 'box', type: 'qbittorrent', url: `${server.origin}/qbt/`, user: USER, password: PASSWORD },
    requests,
    torrents,
    endSessions: () => void session++,
    loseNextAnswer() {
      losesAnswer = true
    },
    close: server.close,
  }
}
