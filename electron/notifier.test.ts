import { expect, onTestFinished, test, vi } from 'vitest'
import { Notifier } from './notifier'

// As on macOS, where an app that is not signed may not notify.
vi.mock('electron', async () => {
  const { EventEmitter } = await import('node:events')
  class Notification extends EventEmitter {
    show() {
      this.emit('failed', {}, 'not allowed')
    }
  }
  return { Notification }
})

test.each([
  ['darwin', 1],
  ['win32', 1],
  ['linux', 0],
])('notifications that %s refuses are reported %i times', (platform, times) => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const onRefused = vi.fn()
  const notifier = new Notifier(platform, { onClick: () => {}, onRefused })
  for (const kind of ['added', 'finished']) {
    notifier.add({ kind, title: 'Reef S01E01' })
    vi.runAllTimers()
  }
  expect(onRefused.mock.calls).toEqual(Array(times).fill([expect.stringContaining('not allowed')]))
})
