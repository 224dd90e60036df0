// Runs in a network of its own, where the address given as its argument is on loopback and leads nowhere else.
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { join } from 'node:path'
import bencode from 'bencode'
import { rss } from './feed-xml'
import { makeProfile } from './profile'
import { startServe } from './serve'
import { startSite } from './site'
import { bytes, makeTorrent } from './torrent'
import { until } from './until'

const [address] = process.argv.slice(2)
const origin = `http://${address}:8080`
const content = bytes(50_000)
const [home, profile] = await Promise.all([startSite(), makeProfile()])
const torrent = bencode.encode({
  ...(bencode.decode(makeTorrent('film.mkv', content).torrent) as object),
  'announce-list': [[`${origin}/announce`], [`${origin}/bounce-tracker`]],
  'url-list': [`${origin}/film.mkv`, `${origin}/bounce-seed`],
})
const pages: Record<string, string | Uint8Array> = {
  '/feed': rss('Films', [{ title: 'Film', torrent: `${origin}/film.torrent` }]),
  '/film.torrent': torrent,
  '/announce': bencode.encode({ interval: 600, peers: '' }),
  '/film.mkv': content,
}

const asked = new Set<string>()
const server = createServer(({ url = '', headers }, response) => {
  const path = url.replace(/\?.*/, '')
  const [, from, to] = /(\d+)-(\d+)/.exec(headers.range ?? '') ?? []
  asked.add(path)
  if (path.startsWith('/bounce')) response.writeHead(302, { location: home.url('/admin') }).end()
  else if (from) response.writeHead(206).end(content.subarray(Number(from), Number(to) + 1))
  else response.end(pages[path])
}).listen(8080, address)
await once(server, 'listening')

try {
  const { call } = await startServe(profile)
  await call('feeds.add', { feed: { url: `${origin}/feed` } })
  await call('rules.add', { rule: { name: 'Films', mustContain: 'film' } })
  await call('rules.run', {})
  await until(async () => (await call('transfers.list', {}))[0]?.progress === 1, 'the download')
  await until(() => asked.has('/announce') && asked.has('/bounce-tracker'), 'both announces')
  const isWhole = content.equals(await readFile(join(profile.downloadDir, 'film.mkv')))
  await profile.close()
  console.log(JSON.stringify({ isWhole, askedAtHome: home.requests.map(({ path }) => path) }))
} finally {
  server.close().closeAllConnections()
  await Promise.all([home.close(), profile.close()])
}
