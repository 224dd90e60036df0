import { expect, onTestFinished, test, vi } from 'vitest'
import { fakeMagnet } from '../../e2e/support/feed-xml'
import { startInbox } from '../../e2e/support/inbox'
import { makeProfile } from '../../e2e/support/profile'
import { startServe } from '../../e2e/support/serve'
import { stopProcess } from '../../e2e/support/stop-process'
import { until } from '../../e2e/support/until'

async function start() {
  const [profile, inbox] = await Promise.all([makeProfile(), startInbox()])
  onTestFinished(() => Promise.all([profile.close(), inbox.close()]))
  return { profile, inbox }
}

test('a one-off command sends what is due, and leaves it to the next if the server never answers', async () => {
  const { profile, inbox } = await start()
  const add = ['notify', 'add', 'hook', '--type', 'webhook', '--url', inbox.url('/quiet-path')]
  expect(await profile.weir(...add, '--events', 'done')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('must be among'),
  })
  expect(await profile.json(...add, '--events', 'added,needs-you')).toMatchObject({ events: ['added', 'needs-you'] })
  await profile.json('notify', 'test', 'hook')
  await profile.json('transfer', 'add', `${fakeMagnet(1)}&dn=One`)
  expect(inbox.taken.map(({ body }) => body.event)).toEqual(['test', 'added'])

  inbox.misbehave = () => {}
  await profile.json('transfer', 'add', fakeMagnet(2))
  inbox.misbehave = (response) => response.writeHead(500).end()
  const { stdout } = await profile.weir('status')
  expect(stdout).toMatch(/not running.*Needs you:\n {2}Notices do not reach hook: the request timed out/s)
  expect((await profile.weir('notify', 'test', 'hook')).code).toBe(1)
  expect((await profile.weir('notify', 'list')).stdout).not.toContain('quiet-path')

  inbox.misbehave = null
  await profile.json('refresh')
  expect(inbox.taken.map(({ body }) => body.event)).toEqual(['test', 'added', 'added'])
  expect(await profile.json('status')).toMatchObject({ running: null, needsYou: [], transfers: { queued: 2 } })
  await profile.json('notify', 'remove', 'hook')
  expect(await profile.json('notify', 'list')).toEqual([])
})

test('a program that was running when Weir was killed is not started again', async () => {
  const { profile, inbox } = await start()
  // The program posts once, and lives until it is answered.
  const script = 'fetch(process.argv[1], { method: "POST", body: "{}" }).finally(() => process.exit())'
  const args = ['-e', script, inbox.url('/')].map((arg) => `--arg=${arg}`)
  await profile.json(
    'notify',
    'add',
    'run',
    '--type',
    'program',
    '--program',
    process.execPath,
    '--events',
    'added',
    ...args,
  )
  inbox.misbehave = () => {}
  const served = await startServe(profile)
  expect(await profile.json('status')).toMatchObject({ running: { kind: 'serve', pid: served.process.pid } })
  await profile.json('transfer', 'add', fakeMagnet(1))
  await until(() => inbox.tries.length > 0, 'the program to run')
  await stopProcess(served.process, 'SIGKILL')

  await profile.json('refresh')
  expect(await profile.json('notify', 'list')).toMatchObject([{ waiting: 0 }])
  expect(inbox.tries).toHaveLength(1)
})

test('a token in the environment does not go to a target whose events are edited', async () => {
  const { profile, inbox } = await start()
  await profile.json('notify', 'add', 'hook', '--type', 'webhook', '--url', inbox.url('/'))
  vi.stubEnv('WEIR_NOTIFY_TOKEN', 'of-another-target')
  onTestFinished(() => vi.unstubAllEnvs())
  expect(await profile.json('notify', 'edit', 'hook', '--events', 'added')).toMatchObject({ hasToken: false })
  expect(await profile.json('notify', 'edit', 'hook')).toMatchObject({ hasToken: true })
})
