import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { because } from '../../shared/model/reason'
import type { TakeStatus } from '../../shared/model/take'
import { Events } from '../platform/events'
import { History } from './history'
import { LEGAL_MOVES } from './moves'

const FAKE = [{ path: 'Reef.S01E09.mkv.lnk', size: 100 }]
const REAL = [{ path: 'Reef.S01E09.mkv', size: 100 }]

const FIELDS = {
  articleId: null,
  article: {
    guid: '',
    title: 'Reef',
    link: null,
    published: null,
    categories: [],
    torrent: null,
    size: null,
    seeders: null,
    date: 0,
  },
  feedName: null,
  ruleId: null,
  ruleName: null,
  episode: null,
  placement: {
    savePath: null,
    category: '',
    paused: false,
    client: null,
    seedRatio: null,
    seedMinutes: null,
    skipFiles: [],
  },
}

test('moves that overlap in any way end as they would one by one, in memory and on the disk', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'weir-moves-'))
  onTestFinished(() => rm(dir, { recursive: true }))
  const step = fc.record({
    status: fc.constantFrom(...(Object.keys(LEGAL_MOVES) as TakeStatus[])),
    pause: fc.constantFrom('none', 'none', 'turn', 'disk'),
  })
  const property = fc.asyncProperty(
    fc.constantFrom<TakeStatus>('waiting', 'intended', 'failed'),
    fc.array(step, { maxLength: 12, size: 'max' }),
    async (first, steps) => {
      const storage = { configDir: await mkdtemp(join(dir, 'run-')), readOnly: false, alert: expect.fail }
      const open = () => new History({ storage, events: new Events() })
      const history = open()
      const take = await history.add({ ...FIELDS, status: first })
      const model = { status: first, reason: null }
      const [answers, legal] = [[], []]
      for (const [index, { status, pause }] of steps.entries()) {
        legal.push(LEGAL_MOVES[model.status].includes(status))
        if (legal.at(-1)) Object.assign(model, { status, reason: because('text', { text: `move ${index}` }) })
        answers.push(history.move(take, status, { reason: because('text', { text: `move ${index}` }) }))
        if (pause === 'turn') await new Promise(setImmediate)
        if (pause === 'disk') await answers.at(-1)
      }
      expect(await Promise.all(answers)).toEqual(legal)
      expect(take).toMatchObject(model)
      expect(open().get(take.id)).toEqual(take)
    },
  )
  await fc.assert(property, { seed: 12, numRuns: 200 })
})

/** The engine reports a magnet's files as soon as its transfer is stored, which is before the take is confirmed. */
async function reportingAtOnce(files) {
  const core = await startCore()
  const { engine, taker } = core.weir.services
  const reports = []
  engine.track = (transfer) => void reports.push(taker.approve(transfer, files))
  await core.addRule({ smartFilter: true })
  await core.addFeed(['Reef.S01E09.1080p'])
  return { core, isApproved: await reports[0] }
}

test('a refusal that comes before the confirmation stands, and nothing says "added"', async () => {
  const { core, isApproved } = await reportingAtOnce(FAKE)
  expect(isApproved).toBe(false)
  await core.restart()
  expect((await core.call('history.page', {})).rows).toMatchObject([{ status: 'refused' }])
  expect((await core.call('log.list', {})).filter(({ message }) => / added /.test(message))).toEqual([])
})

test('an approval that comes before the confirmation leaves the take verified', async () => {
  const { core, isApproved } = await reportingAtOnce(REAL)
  expect(isApproved).toBe(true)
  expect(core.weir.services.history.where(() => true)).toMatchObject([{ status: 'added', unverified: false }])
})
