import { expect, onTestFinished, test } from 'vitest'
import { makeProfile } from '../../../e2e/support/profile'
import { startOtherVersion } from '../../../e2e/support/serve'

test.each([undefined, '99.0.0'])('a command asks nothing of an owner of version %s, and says why', async (version) => {
  const profile = await makeProfile()
  const other = await startOtherVersion(profile, version)
  onTestFinished(() => profile.close().finally(other.close))

  expect(await profile.weir('transfer', 'list')).toEqual({
    code: 1,
    stdout: '',
    stderr: 'weir: "weir serve" (process 4321) is running another version of Weir. Restart it with this one.\n',
  })
  expect((await profile.weir('serve')).stderr).toContain('is already running')
  expect(other.asked).toEqual([])
})
