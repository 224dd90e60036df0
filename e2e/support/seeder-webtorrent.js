// A seeder on 127.0.0.1 that needs nothing installed. seeder.ts describes the protocol.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

// Untyped on purpose: this uses options that the app's own declarations have no need of.
const { default: WebTorrent } = await import(/** @type {string} */ ('webtorrent'))

const client = new WebTorrent({
  // Handed to net.Server's listen() as it is: WebTorrent has no other way to bind one address.
  torrentPort: { host: '127.0.0.1', port: 0 },
  dht: false,
  lsd: false,
  utp: false,
  utPex: false,
  natUpnp: false,
  natPmp: false,
  maxConns: 2000,
  seedOutgoingConnections: false,
})
await once(client, 'listening')

/** @type {Record<string, (...args: any[]) => unknown>} */
const calls = {
  port: () => client.torrentPort,
  seed: async (torrentFile, path) => {
    await once(client.add(readFileSync(torrentFile), { path, uploads: 100 }), 'ready')
  },
  limitUpload: (bytesPerSecond) => void client.throttleUpload(bytesPerSecond || -1),
  uploaded: async (infoHash) => (await client.get(infoHash)).uploaded,
}

for await (const line of createInterface(process.stdin)) {
  const [name, ...args] = JSON.parse(line)
  try {
    console.log(JSON.stringify({ result: (await calls[name]?.(...args)) ?? null }))
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }))
  }
}
process.exit()
