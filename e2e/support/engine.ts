import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { Settings } from '../../shared/model/settings'
import type { Placement, TakeView } from '../../shared/model/take'
import type { TransferView } from '../../shared/model/transfer'
import { type Core, startCore } from './core'
import { type Swarm, startSwarm } from './swarm'
import { until } from './until'

type Known = { infoHash: string; name?: string }

/** A started core beside a swarm, with what a test of downloading needs. */
export interface EngineScene {
  core: Core
  swarm: Swarm
  call: Core['call']
  find(torrent: Known): Promise<TransferView | undefined>
  /** A path in the download folder. */
  saved(...path: string[]): string
  /** Everything in the download folder, sorted. */
  listing(): Promise<string[]>
  reaches(torrent: Known, holds: (transfer: TransferView) => boolean): Promise<TransferView>
  add(source: { torrent?: Buffer; magnet?: string }, choices?: Partial<Placement>): Promise<TakeView>
  restart(between?: () => unknown): Promise<void>
}

export async function startEngine(options: { swarm?: Swarm; settings?: Partial<Settings> } = {}): Promise<EngineScene> {
  const [core, swarm] = await Promise.all([startCore(), options.swarm ?? startSwarm()])
  if (!options.swarm) onTestFinished(swarm.close)
  await core.call('settings.set', { changes: options.settings ?? {} })
  core.weir.start()
  const { call, profile, site } = core
  const find: EngineScene['find'] = async ({ infoHash }) =>
    (await call('transfers.list', {})).find((transfer) => transfer.infoHash === infoHash)
  return {
    core,
    swarm,
    call,
    find,
    saved: (...path) => join(profile.downloadDir, ...path),
    listing: async () => (await readdir(profile.downloadDir, { recursive: true })).sort(),
    reaches: (torrent, holds) =>
      until(async () => {
        const transfer = await find(torrent)
        if (transfer && holds(transfer)) return transfer
        throw new Error(JSON.stringify(transfer))
      }, `${torrent.name} to be ${holds}`),
    async add({ torrent, magnet = '' }, choices = {}) {
      if (torrent) site.serve('/next.torrent', torrent)
      const { id } = await call('offers.open', { from: { source: torrent ? site.url('/next.torrent') : magnet } })
      return call('offers.accept', { id, placement: await call('offers.place', { choices }) })
    },
    async restart(between) {
      await core.restart(between)
      core.weir.start()
    },
  }
}
