import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { dice } from '../../../../../e2e/soak/depth'
import { Holdings, PiecePicker } from './piece-picker'

const range = (count) => [...Array(count).keys()]

test('every wanted piece that some peer has is picked once, and in a small torrent always the rarest or the first', () => {
  const step = fc.record({
    peer: fc.nat(3),
    piece: fc.nat(),
    kind: fc.constantFrom('has', 'has', 'lacks', 'pick', 'leaves'),
  })
  fc.assert(
    fc.property(
      fc.constantFrom(7, 60, 400),
      fc.boolean(),
      fc.array(step, { maxLength: 600, size: 'max' }),
      (count, inOrder, steps) => {
        const picker = new PiecePicker(count, dice(count))
        picker.inOrder = inOrder
        const left = new Set(range(count).filter((piece) => piece % 5 > 0))
        picker.want([...left])
        const peers = range(4).map((index) => picker.addPeer(index === 0))
        const copies = (piece) => peers.slice(1).filter((peer) => peer.has(piece)).length
        for (const { peer: index, piece, kind } of steps) {
          const peer = peers[index]
          if (kind === 'leaves') {
            picker.removePeer(peer)
            peers[index] = picker.addPeer(index === 0)
          } else if (kind !== 'pick') picker.setHas(peer, piece % count, kind === 'has')
          else {
            const offered = [...left].filter((piece) => peer.has(piece))
            expect(peer.wanted).toBe(offered.length)
            const picked = picker.pick(peer, null)
            expect(offered.length > 0 ? offered : [null]).toContain(picked)
            if (picked === null) continue
            if (inOrder) expect(picked).toBe(offered[0])
            else if (count <= 64) expect(copies(picked)).toBe(Math.min(...offered.map(copies)))
            left.delete(picked)
            picker.finish(picked)
          }
        }
      },
    ),
    { seed: 13, numRuns: 60 },
  )
})

test('a pick looks at no more pieces in a large torrent than in a small one', () => {
  const looksPerPick = (count) => {
    const picker = new PiecePicker(count, dice(1))
    picker.want(range(count))
    const [few, many] = [picker.addPeer(false), picker.addPeer(false)]
    for (const piece of range(count)) picker.setHas(many, piece, true)
    for (const piece of range(200)) picker.setHas(few, piece * (count / 200), true)
    const looks = vi.spyOn(Holdings.prototype, 'has')
    for (const _ of range(100)) expect(picker.pick(few, null)).not.toBeNull()
    const { length } = looks.mock.calls
    looks.mockRestore()
    return length / 100
  }
  expect(looksPerPick(200_000)).toBeLessThan(1.2 * looksPerPick(2000))
})
