import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Seeder, startSeeder } from './seeder'
import { writeContent } from './swarm'
import type { Content, Torrent } from './torrent'

/** libtorrent's settings for peers that differ from the usual one. */
export const LIBTORRENT = {
  /** It serves whatever is in its files. */
  unchecked: { disable_hash_checks: true },
  plaintextOnly: { in_enc_policy: 2, out_enc_policy: 2 },
  encryptedOnly: { in_enc_policy: 0, out_enc_policy: 0, allowed_enc_level: 2 },
  utpOnly: {
    enable_incoming_utp: true,
    enable_outgoing_utp: true,
    enable_incoming_tcp: false,
    enable_outgoing_tcp: false,
  },
}

export interface Libtorrent extends Seeder {
  port: number
  dir: string
  seed(torrent: Torrent, content: Content): Promise<void>
  fetch(torrent: Torrent): Promise<void>
}

/** One more libtorrent peer, with a folder of its own. It finds others through the torrent's tracker. */
export async function startLibtorrent(settings: object = {}): Promise<Libtorrent> {
  const peer = startSeeder('libtorrent', settings)
  const dir = await mkdtemp(join(tmpdir(), 'weir-peer-'))
  async function add(how: 'seed' | 'fetch', { infoHash, torrent }: Torrent): Promise<void> {
    await writeFile(join(dir, infoHash), torrent)
    await peer.call(how, join(dir, infoHash), dir)
  }
  return {
    call: peer.call,
    port: await peer.call('port'),
    dir,
    seed: (torrent, content) => writeContent(join(dir, torrent.name), content).then(() => add('seed', torrent)),
    fetch: (torrent) => add('fetch', torrent),
    close: () => peer.close().then(() => rm(dir, { recursive: true, force: true })),
  }
}
