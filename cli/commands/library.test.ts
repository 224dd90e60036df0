import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeProfile } from '../../e2e/support/profile'
import { bytes, startSwarm } from '../../e2e/support/swarm'

test('serve --until-done leaves only once the download is in the library', async () => {
  const [profile, swarm] = await Promise.all([makeProfile(), startSwarm()])
  onTestFinished(() => Promise.all([profile.close(), swarm.close()]))
  const [library, file] = [join(profile.dir, 'library'), join(profile.dir, 'reef.torrent')]
  const episodes = Array.from({ length: 20 }, (_, at) => [`e${at + 10}.mkv`, bytes(9000, at)])
  await writeFile(file, (await swarm.seed('Reef.S01.1080p-GULL', Object.fromEntries(episodes))).torrent)
  await profile.json('config', 'set', 'libraryDir', library)
  await profile.json('transfer', 'add', file)
  await profile.json('serve', '--until-done')
  expect(await readFile(join(library, 'Reef/Season 01/Reef - S01E29.mkv'))).toEqual(bytes(9000, 19))
})
