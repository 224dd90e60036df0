import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { LIBTORRENT, type Libtorrent, startLibtorrent } from '../e2e/support/libtorrent'
import { makeProfile } from '../e2e/support/profile'
import { type Served, startServe } from '../e2e/support/serve'
import { bytes, makeTorrent, type Torrent } from '../e2e/support/torrent'
import { startTracker } from '../e2e/support/tracker'
import { MIB, SECOND } from '../shared/util/units'
import { idleCpuOf, medianOf, memoryOf, poll, seconds } from './measure'
import { type Row, table } from './table'

const IDLE_SEEDS = 500

/** libtorrent's own defaults, where the test seeder departs from them. µTP stays off, as it is faster here without. */
const AS_SHIPPED = {
  seeding_outgoing_connections: true,
  close_redundant_connections: true,
  unchoke_slots_limit: 8,
  tick_interval: 500,
}

interface Downloader {
  dir: string
  add(torrent: Torrent): Promise<void>
  isWhole(torrent: Torrent): Promise<boolean>
  close(): Promise<void>
}

interface Scene {
  work: string
  target: number
  size: number
  pieceLength: number
  clients: number
  /** Each one's limit in bytes a second, or 0. */
  seeders: { limit: number; isCorrupt?: true }[]
}

const SCENES: Scene[] = [
  {
    work: 'Four clients want 48 MiB from one seeder limited to 3 MiB/s, until all have it (s)',
    target: 1,
    size: 48 * MIB,
    pieceLength: MIB / 4,
    clients: 4,
    seeders: [{ limit: 3 * MIB }],
  },
  {
    work: '512 MiB in 16,384 pieces from one seeder (s)',
    target: 1.2,
    size: 512 * MIB,
    pieceLength: MIB / 32,
    clients: 1,
    seeders: [{ limit: 0 }],
  },
  {
    work: '16 MiB from four seeders limited to 1 MiB/s, one of them corrupt (s)',
    target: 1.2,
    size: 16 * MIB,
    pieceLength: MIB / 4,
    clients: 1,
    seeders: [{ limit: MIB }, { limit: MIB }, { limit: MIB }, { limit: MIB, isCorrupt: true }],
  },
]

async function addTo({ call }: Served, dir: string, { infoHash, torrent }: Torrent): Promise<void> {
  const source = join(dir, `${infoHash}.torrent`)
  await writeFile(source, torrent)
  const { id } = await call('offers.open', { from: { source } })
  await call('offers.accept', { id, placement: await call('offers.place', { choices: {} }) })
}

async function weir(): Promise<Downloader> {
  const profile = await makeProfile()
  const served = await startServe(profile)
  return {
    dir: profile.downloadDir,
    add: (torrent) => addTo(served, profile.dir, torrent),
    isWhole: async () => (await served.call('transfers.list', {}))[0]?.progress === 1,
    close: profile.close,
  }
}

async function libtorrent(): Promise<Downloader> {
  const { dir, fetch, call, close } = await startLibtorrent(AS_SHIPPED)
  return { dir, add: fetch, isWhole: ({ infoHash }) => call('isWhole', infoHash), close }
}

/** From adding the torrent until every client says that it is whole, with new seeders and a new tracker each time. */
async function timeScene(
  { size, pieceLength, clients, seeders }: Scene,
  start: () => Promise<Downloader>,
): Promise<number> {
  const content = bytes(size, 'bench')
  const tracker = await startTracker(0)
  const torrent = makeTorrent('bench.bin', content, { pieceLength, tracker: tracker.url })
  const peers: Libtorrent[] = []
  const downloaders = await Promise.all(Array.from({ length: clients }, start))
  try {
    for (const { limit, isCorrupt } of seeders) {
      const peer = await startLibtorrent(isCorrupt ? LIBTORRENT.unchecked : {})
      peers.push(peer)
      await peer.call('limitUpload', limit)
      await peer.seed(torrent, isCorrupt ? bytes(size, 'rubbish') : content)
    }
    await poll(async () => tracker.announces.length >= seeders.length)
    const time = await seconds(() =>
      Promise.all(downloaders.map((one) => one.add(torrent).then(() => poll(() => one.isWhole(torrent), 50)))),
    )
    for (const { dir } of downloaders) await poll(async () => content.equals(await readFile(join(dir, torrent.name))))
    return time
  } finally {
    await Promise.all([...downloaders, ...peers].map((one) => one.close()))
    await tracker.close()
  }
}

async function idleSeeds(): Promise<string> {
  const [profile, tracker] = await Promise.all([makeProfile(), startTracker(0)])
  try {
    const served = await startServe(profile)
    for (let number = 0; number < IDLE_SEEDS; number++) {
      const content = bytes(MIB / 4, number)
      await writeFile(join(profile.downloadDir, `${number}.bin`), content)
      await addTo(served, profile.dir, makeTorrent(`${number}.bin`, content, { private: true, tracker: tracker.url }))
    }
    const seeding = async (): Promise<number> =>
      (await served.call('transfers.list', {})).filter(({ state }) => state === 'seeding').length
    await poll(async () => (await seeding()) === IDLE_SEEDS && tracker.announces.length >= IDLE_SEEDS, SECOND)
    await sleep(20 * SECOND)
    const pid = served.process.pid as number
    let cpu = 0
    for (let turn = 0; turn < 6; turn++) cpu += (await idleCpuOf(pid)) / 6
    return `${IDLE_SEEDS} idle private seeds, over a minute: ${(cpu * 100).toFixed(1)}% of a core (target under 2%), ${memoryOf(pid).toFixed(0)} MiB`
  } finally {
    await profile.close().then(tracker.close)
  }
}

/** The built-in engine beside libtorrent. */
export async function swarms(): Promise<void> {
  const rows: Row[] = []
  for (const scene of SCENES) {
    const ours = await medianOf(3, () => timeScene(scene, weir))
    rows.push([scene.work, ours, await medianOf(3, () => timeScene(scene, libtorrent)), scene.target])
  }
  console.log([...table('libtorrent', rows), '', await idleSeeds()].join('\n'))
}
