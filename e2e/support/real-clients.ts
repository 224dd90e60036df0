import { type ChildProcess, spawn } from 'node:child_process'
import { pbkdf2Sync, randomBytes } from 'node:crypto'
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { ClientDraft } from '../../shared/model/client'
import { listenOnLoopback } from './loopback'
import { stopProcess } from './stop-process'
import { until } from './until'

export type RealKind = 'qbittorrent' | 'transmission'

export const USER = 'keeper'
export const PASSWORD = 'sluice & gäte+9'

export interface RealClient {
  draft: ClientDraft
  downloadDir: string
  peerPort: number
  /** The torrent as the client's own API gives it, asked without Weir's code. */
  look(infoHash: string): Promise<Record<string, unknown> | undefined>
  forget(infoHash: string): Promise<unknown>
  /** Changes the client's own settings, by the names that its API gives them. */
  configure(settings: Record<string, unknown>): Promise<unknown>
  pid(): number
  stop(signal?: 'SIGKILL' | 'SIGTERM'): Promise<void>
  start(): Promise<void>
  close(): Promise<void>
}

interface Place {
  dir: string
  downloadDir: string
  port: number
  peerPort: number
}

async function freePort(): Promise<number> {
  const server = await listenOnLoopback(() => {})
  await server.close()
  return Number(new URL(server.origin).port)
}

async function prepareQbittorrent({ dir, downloadDir, port, peerPort }: Place): Promise<[string, string[]]> {
  const salt = randomBytes(16)
  const key = pbkdf2Sync(PASSWORD, salt, 100_000, 64, 'sha512')
  const settings = `[LegalNotice]
Accepted=true
[Network]
PortForwardingEnabled=false
[BitTorrent]
Session/DHTEnabled=false
Session/PeXEnabled=false
Session/LSDEnabled=false
Session/InterfaceAddress=127.0.0.1
Session/Port=${peerPort}
Session/BTProtocol=TCP
Session/MultiConnectionsPerIp=true
Session/QueueingSystemEnabled=false
Session/DefaultSavePath=${downloadDir}
[Preferences]
Connection/ResolvePeerCountries=false
WebUI/Address=127.0.0.1
WebUI/Port=${port}
WebUI/UseUPnP=false
WebUI/Username=${USER}
WebUI/Password_PBKDF2="@ByteArray(${salt.toString('base64')}:${key.toString('base64')})"
`
  const configDir = join(dir, 'qBittorrent', 'config')
  await mkdir(configDir, { recursive: true })
  await writeFile(join(configDir, 'qBittorrent.conf'), settings.replace(/^(\w+)\//gm, '$1\\'))
  return ['qbittorrent-nox', [`--profile=${dir}`]]
}

async function prepareTransmission({ dir, downloadDir, port, peerPort }: Place): Promise<[string, string[]]> {
  const off = ['dht', 'pex', 'lpd', 'utp', 'port-forwarding', 'download-queue'].map((name) => [
    `${name}-enabled`,
    false,
  ])
  const settings = {
    ...Object.fromEntries(off),
    'bind-address-ipv4': '127.0.0.1',
    'bind-address-ipv6': '::1',
    'peer-port': peerPort,
    'download-dir': downloadDir,
    'rpc-bind-address': '127.0.0.1',
    'rpc-port': port,
    'rpc-authentication-required': true,
    'rpc-username': USER,
    'rpc-password': PASSWORD,
  }
  await writeFile(join(dir, 'settings.json'), JSON.stringify(settings))
  return ['transmission-daemon', ['--foreground', '--config-dir', dir]]
}

function qbittorrentApi(url: string): Pick<RealClient, 'look' | 'forget' | 'configure'> {
  const post = (path: string, fields: Record<string, string>, cookie = ''): Promise<Response> =>
    fetch(`${url}/api/v2/${path}`, { method: 'POST', body: new URLSearchParams(fields), headers: { cookie } })
  async function call(path: string, fields: Record<string, string>): Promise<Response> {
    const login = await post('auth/login', { username: USER, password: PASSWORD })
    return post(path, fields, login.headers.get('set-cookie')?.split(';')[0])
  }
  return {
    look: async (hashes) => (await (await call('torrents/info', { hashes })).json())[0],
    configure: (settings) => call('app/setPreferences', { json: JSON.stringify(settings) }),
    forget: (hashes) => call('torrents/delete', { hashes, deleteFiles: 'false' }),
  }
}

function transmissionApi(url: string): Pick<RealClient, 'look' | 'forget' | 'configure'> {
  const authorization = `Basic ${Buffer.from(`${USER}:${PASSWORD}`).toString('base64')}`
  const header = 'x-transmission-session-id'
  async function call(method: string, fields: object): Promise<Response> {
    const body = JSON.stringify({ method, arguments: fields })
    const post = (id: string): Promise<Response> =>
      fetch(`${url}/transmission/rpc`, { method: 'POST', body, headers: { authorization, [header]: id } })
    return post((await post('')).headers.get(header) ?? '')
  }
  const fields = ['id', 'labels', 'seedRatioLimit', 'seedRatioMode', 'seedIdleMode']
  return {
    look: async (hash) => (await (await call('torrent-get', { ids: [hash], fields })).json()).arguments.torrents[0],
    configure: (settings) => call('session-set', settings),
    forget: (hash) => call('torrent-remove', { ids: [hash] }),
  }
}

/** Debian's qbittorrent-nox or transmission-daemon on loopback, with a password, finding peers only by tracker. */
export async function startRealClient(type: RealKind): Promise<RealClient> {
  const dir = await realpath(await mkdtemp(join(tmpdir(), 'weir-client-')))
  const place = { dir, downloadDir: join(dir, 'downloads'), port: await freePort(), peerPort: await freePort() }
  await mkdir(place.downloadDir)
  const url = `http://127.0.0.1:${place.port}`
  const [program, args] = await (type === 'qbittorrent' ? prepareQbittorrent : prepareTransmission)(place)
  const api = (type === 'qbittorrent' ? qbittorrentApi : transmissionApi)(url)
  let child: ChildProcess

  async function start(): Promise<void> {
    child = spawn(program, args, { stdio: 'ignore', env: { PATH: process.env.PATH, HOME: dir, LANG: 'C.UTF-8' } })
    await until(() => api.look('0'.repeat(40)).then(() => true), `${program} to answer`)
  }
  const client: RealClient = {
    draft: { name: 'box', type, url, user: USER, password: PASSWORD },
    downloadDir: place.downloadDir,
    peerPort: place.peerPort,
    ...api,
    start,
    pid: () => child.pid as number,
    stop: (signal = 'SIGKILL') => stopProcess(child, signal),
    async close() {
      await client.stop()
      await rm(dir, { recursive: true, force: true, maxRetries: 5 })
    },
  }
  await start().catch((error) => client.close().then(() => Promise.reject(error)))
  return client
}
