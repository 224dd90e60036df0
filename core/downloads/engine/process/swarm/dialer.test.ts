import { expect, onTestFinished, test, vi } from 'vitest'
import { HOUR } from '../../../../../shared/util/units'
import { Dialer } from './dialer'

test('every address is called once before a dead one is called again', async () => {
  const called = []
  // Each call takes so long to fail that all earlier ones are due again.
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => called.length * HOUR)
  const dialer = new Dialer({
    client: { encryptions: [0] },
    network: {
      async connect(transport, _host, port) {
        if (transport === 'tcp') called.push(port)
        await new Promise(setImmediate)
        throw new Error('no answer')
      },
    },
    isBanned: () => false,
    room: () => 60,
    isSeeding: () => false,
  })
  onTestFinished(() => {
    dialer.stop()
    clock.mockRestore()
  })
  for (let port = 1; port <= 200; port++) dialer.add('127.0.0.1', port, false)
  await vi.waitUntil(() => called.length >= 200, { timeout: 50_000 })
  expect(new Set(called.slice(0, 200)).size).toBe(200)
})
