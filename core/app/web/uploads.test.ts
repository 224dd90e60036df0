import { mkdtemp, rm, symlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Uploads } from './uploads'

test('uploads that cannot be removed stop nothing, and one that cannot be kept says so', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'weir-'))
  onTestFinished(() => rm(dir, { recursive: true }))
  const cache = join(dir, 'cache')
  const uploads = new Uploads(join(cache, 'uploads'))
  await uploads.add('one.torrent', Uint8Array.of(1))
  // A link to itself fails for every user, unlike a folder's permissions. On Windows, a junction needs no privilege.
  await rm(cache, { recursive: true })
  await symlink(cache, cache, 'junction')
  expect(() => uploads.clear()).not.toThrow()
  await expect(new Uploads(join(cache, 'uploads')).add('two.torrent', Uint8Array.of(2))).rejects.toThrow('Cannot keep')
})
