import { expect, test } from 'vitest'
import { DAY } from '../../shared/util/units'
import { startCore } from '../support/core'
import { until } from '../support/until'
import { dice, isFull } from './depth'

const MISBEHAVIOURS = {
  hangs: [() => {}, /timed out/],
  drips: [
    (_, response) => {
      const timer = setInterval(() => response.write(' '), 200)
      response.on('close', () => clearInterval(timer))
    },
    /timed out/,
  ],
  floods: [
    (_, response) => {
      const pour = () => response.write(Buffer.alloc(2 ** 20, ' '))
      response.on('drain', pour)
      pour()
    },
    /larger than the limit/,
  ],
}

test('servers that hang, drip or never end hold up no other feed, and Weir can still close', async () => {
  const core = await startCore()
  await core.addRule({})
  for (const [name, [answer]] of Object.entries(MISBEHAVIOURS)) {
    await core.addFeed([], `/${name}`)
    core.site.serve(`/${name}`, answer)
  }
  await core.addFeed([])
  core.publish(['Through'])
  const refreshing = core.call('feeds.refresh', {})
  await until(async () => (await core.added()).length === 1, 'the good feed’s take')
  await until(async () => (await core.call('feeds.list', {}))[2].error, 'the flood to be refused')
  // The short form does not sit through the real deadlines.
  if (isFull)
    expect(await refreshing).toMatchObject([
      ...Object.values(MISBEHAVIOURS).map(([, error]) => ({ error: expect.stringMatching(error) })),
      { error: null },
    ])
  await core.restart()
  expect(await core.added()).toEqual(['Through'])
}, 180_000)

test('however the clock jumps, each episode is added once and refreshing never stops', async () => {
  const core = await startCore()
  await core.addRule({ smartFilter: true })
  await core.addFeed([], '/feed.xml', { refreshMinutes: 5 })
  const roll = dice()
  const titles = []
  for (let episode = 1; episode <= (isFull ? 100 : 12); episode++) {
    titles.unshift(`Reef.S01E${episode}.720p`, `Reef.S01E${episode}.1080p`)
    core.publish(titles)
    await core.passTime((roll() < 0.5 ? -1 : 1) * (0.01 + roll() * 400) * DAY)
    expect(await core.added()).toHaveLength(episode)
  }
})
