import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { startEngine } from '../../../e2e/support/engine'
import { bytes, makeTorrent } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'
import type { Settings } from '../../../shared/model/settings'
import { QUEUE_MOVES } from '../../../shared/model/transfer'
import { HOUR, MIB, SECOND } from '../../../shared/util/units'
import { newTransfer, type Transfer } from '../transfers/transfer-store'
import { chooseActive, MAX_LOOKING, MAX_STALLED, TURN_MS } from './queue'
import { inQueueOrder, ranksAfterMove } from './queue-order'

function download(number: number, fields: Partial<Transfer> = {}): Transfer {
  const placement = { savePath: '/', category: '', paused: false, client: null }
  const origin = { takeId: '', rule: null, addedAt: 1.8e12 + number, magnet: null, publicOnly: false }
  return newTransfer({ ...placement, ...origin, infoHash: `${number}`, name: `${number}`, size: 1, ...fields })
}

describe('the choice', () => {
  const settings = { engineEnabled: true, maxActiveDownloads: 2, maxActiveSeeds: 0 } as Settings

  test.each([
    [56, 1, MAX_STALLED],
    [170, 1, MAX_STALLED],
    [100, null, MAX_LOOKING],
  ])('%i stalled ones of size %s all get whole turns', (count, size, places) => {
    const stalled = Array.from({ length: count }, (_, number) => download(number, { size, stalledSince: 1 }))
    const changedAt = new Map<Transfer, number>()
    const lastRan = new Map<Transfer, number>()
    let running = new Set<Transfer>()
    for (let now = 0; now < HOUR; now += 10 * SECOND) {
      const forMs = (transfer: Transfer): number => now - (changedAt.get(transfer) ?? -Number.MAX_VALUE)
      const active = chooseActive(stalled, settings, (one) => ({
        isRunning: running.has(one),
        forMs: forMs(one),
        hasWoken: false,
      }))
      expect(active.size).toBe(places)
      for (const transfer of stalled.filter((one) => active.has(one) !== running.has(one))) {
        expect(forMs(transfer)).toBeGreaterThanOrEqual(TURN_MS)
        changedAt.set(transfer, now)
      }
      for (const transfer of active) lastRan.set(transfer, now)
      running = active
    }
    expect(stalled.filter((transfer) => (lastRan.get(transfer) ?? 0) < HOUR / 2)).toEqual([])
  })

  test('one that wakes up keeps going, stops no other, and holds the next one back', () => {
    const [a, b, c, woken] = [0, 1, 2, 3].map((number) => download(number))
    const choose = (willing: Transfer[]): Set<Transfer> =>
      chooseActive(willing, settings, (one) => ({ isRunning: one !== c, forMs: 0, hasWoken: one === woken }))
    expect(choose([a, b, c, woken])).toEqual(new Set([a, b, woken]))
    expect(choose([b, c, woken])).toEqual(new Set([b, woken]))
    expect(choose([c, woken])).toEqual(new Set([c, woken]))
  })

  test('moves in the queue agree with moves in a plain list, also between equal times', () => {
    const move = fc.tuple(fc.constantFrom(...QUEUE_MOVES), fc.subarray([0, 1, 2, 3, 4, 5], { minLength: 1 }))
    const property = fc.property(fc.array(move), (moves) => {
      const all = [0, 1, 2, 3, 4, 5].map((number) => download(number, { addedAt: 1.8e12 + (number >> 1) }))
      let list = [...all]
      for (const [to, numbers] of moves) {
        const moved = new Set(numbers.map((number) => all[number]))
        for (const [transfer, rank] of ranksAfterMove(inQueueOrder(all), moved, to)) transfer.queueRank = rank
        const isDownward = to === 'down' || to === 'bottom'
        if (isDownward) list.reverse()
        if (to === 'top' || to === 'bottom') list = list.toSorted((a, b) => Number(moved.has(b)) - Number(moved.has(a)))
        else
          for (let at = 1; at < list.length; at++)
            if (moved.has(list[at]) && !moved.has(list[at - 1])) list.splice(at - 1, 2, list[at], list[at - 1])
        if (isDownward) list.reverse()
        expect(inQueueOrder(all)).toEqual(list)
      }
      expect(inQueueOrder([download(10), ...all]).at(-1)?.name).toBe('10')
    })
    fc.assert(property, { seed: 1 })
  })
})

describe('in the engine', () => {
  test('a live torrent behind 56 without peers downloads, and none is started twice', {
    timeout: 180_000,
  }, async () => {
    const { swarm, call, add, reaches } = await startEngine({ settings: { maxActiveDownloads: 14 } })
    for (let number = 0; number < 56; number++)
      await add(makeTorrent(`dead ${number}`, bytes(100, number), { tracker: swarm.trackerUrl }))
    const live = await swarm.seed('live.bin', bytes(MIB, 'live'))
    await add(live)
    const resting = async () =>
      (await call('transfers.list', {})).filter(({ state, stalledSince }) => state === 'queued' && stalledSince)
    await until(async () => (await resting()).length > 0, 'a stalled one to rest')
    await reaches(live, ({ progress }) => progress === 1)
    await until(async () => (await resting()).length === 56 - MAX_STALLED, 'the stalled ones to settle')
    const started = swarm.announces.filter(({ event }) => event === 'started').map(({ infoHash }) => infoHash)
    expect(started).toHaveLength(57)
    expect(new Set(started).size).toBe(57)
  })

  test('a stalled download that finds a seeder goes on beside the one that took its slot', async () => {
    const { swarm, call, add, reaches, find } = await startEngine({ settings: { maxActiveDownloads: 1 } })
    const content = bytes(8 * MIB, 'late')
    const late = makeTorrent('late.bin', content, { tracker: swarm.trackerUrl })
    const steady = await swarm.seed('steady.bin', bytes(8 * MIB, 'steady'))
    await swarm.limitUpload(200_000)
    await add(late)
    await add(steady)
    await reaches(steady, ({ progress }) => progress > 0)
    await call('transfers.queue', { infoHashes: [steady.infoHash], to: 'top' })
    await swarm.seed('late.bin', content)
    await call('transfers.announce', late)
    await reaches(late, ({ progress, stalledSince }) => progress > 0 && stalledSince === null)
    expect([await find(late), await find(steady)]).toMatchObject([{ state: 'downloading' }, { state: 'downloading' }])
    expect(swarm.announces.filter(({ event }) => event === 'stopped')).toEqual([])
  })

  test('the order decides what runs, and outlasts a restart', async () => {
    const { swarm, call, add, reaches, restart } = await startEngine({ settings: { maxActiveDownloads: 1 } })
    const [first, second] = [await swarm.seed('1.bin', bytes(8 * MIB, 1)), await swarm.seed('2.bin', bytes(8 * MIB, 2))]
    await swarm.limitUpload(200_000)
    await add(first)
    await add(second)
    await reaches(first, ({ progress }) => progress > 0)
    await call('transfers.queue', { infoHashes: [second.infoHash], to: 'up' })
    await reaches(first, ({ state }) => state === 'queued')
    await restart()
    await reaches(second, ({ progress }) => progress > 0)
    expect(await call('transfers.list', {})).toMatchObject([
      { state: 'queued', queuePosition: 2 },
      { state: 'downloading', queuePosition: 1 },
    ])
  })
})
