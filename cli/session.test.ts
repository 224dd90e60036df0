import { Command } from 'commander'
import { expect, test, vi } from 'vitest'
import { inSession } from './session'

const weir = vi.hoisted(() => ({
  call: async (name) => {
    if (name === 'notices.flush') throw new Error('no room')
  },
  close: vi.fn(),
}))
vi.mock('../core/app/weir', () => ({ openOrConnect: async () => weir }))

test('notices that cannot be sent neither keep the folder open nor hide the command’s own failure', async () => {
  await expect(inSession(new Command(), () => Promise.reject(new Error('no such feed')))).rejects.toThrow(
    'no such feed',
  )
  expect(weir.close).toHaveBeenCalledOnce()
})
