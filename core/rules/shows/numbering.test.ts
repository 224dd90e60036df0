import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { follow, posted, sendToWatchFolder } from '../../../e2e/support/shows'
import { DAY } from '../../../shared/util/units'

/**
 * Each line is a day and a title, listed on that day. `>` is the release that is followed, `+` one that must be taken
 * and `-` one that must not. What stands above the followed one is in the feed from the start.
 */
async function play(script) {
  const lines = script
    .trim()
    .split('\n')
    .map((line) => {
      const [, mark, day, title] = /^\s*([>+-]) +(-?[\d.]+) (.*)$/.exec(line)
      return { mark, item: { ...posted(`${title} 1080p`), date: new Date(Date.UTC(2026, 2, 1) + day * DAY) } }
    })
  const core = await startCore()
  await sendToWatchFolder(core)
  const start = lines.findIndex(({ mark }) => mark === '>')
  const upTo = (index) =>
    lines
      .map(({ item }) => item)
      .slice(0, index + 1)
      .reverse()
  await core.addFeed(upTo(start))
  const { id } = await follow(core, lines[start].item.title)
  for (let index = start + 1; index < lines.length; index++) {
    await core.refresh(upTo(index))
    await core.weir.services.showUpkeep.idle()
  }
  const wanted = lines.flatMap(({ mark, item }) => (mark === '-' ? [] : item.title))
  return { core, wanted, questions: (await core.call('shows.get', { id })).questions }
}

const RESTARTED = `
  - -360 [Ash] Moss Garden - 02
  - -353 [Ash] Moss Garden - 03
  > 0 [Ash] Moss Garden - 01`

test.each([
  [
    'a count that starts again is not filled from the season before',
    `${RESTARTED}
    - 1 [Attic] Moss Garden - 09
    + 7 [Ash] Moss Garden - 02 [WEB]
    + 14 [Birch] Moss Garden - 03
    - 15 [Attic] Moss Garden (01-12)`,
  ],
  [
    'another group’s season shows that a count has started again',
    `> 0 [Ash] Moss Garden - 01
    - 0.2 [Birch] Moss Garden S2 - 01
    - 2 [Attic] Moss Garden - 05
    + 7 [Ash] Moss Garden - 02
    - 7.2 [Birch] Moss Garden S2 - 02
    + 14 [Birch] Moss Garden S2 - 03`,
  ],
  [
    'a slow group’s release is followed by what others posted before it',
    `+ -14 [Birch] Moss Garden - 02
    + -7 [Birch] Moss Garden - 03
    > 0 [Ash] Moss Garden - 01`,
  ],
  [
    'a bare number moves along with the seasoned count that it was linked to',
    `> 0 [Ash] Moss Garden S2 - 13
    - 1 [Birch] Moss Garden - 13
    + 7 [Ash] Moss Garden S2 - 14
    - 8 [Birch] Moss Garden - 14
    + 14 [Ash] Moss Garden S2 - 15
    - 14.2 [Cedar] Moss Garden S02E03
    + 21 [Ash] Moss Garden S2 - 16
    - 21.2 [Cedar] Moss Garden S02E04
    - 22 [Birch] Moss Garden - 16
    + 28 [Cedar] Moss Garden S02E05
    - 29 [Birch] Moss Garden - 17`,
  ],
  [
    'S01E15 is learnt to be S02E03',
    `> 0 [Ash] Moss Garden S02E01
    - 1 [Birch] Moss Garden S01E13
    + 7 [Ash] Moss Garden S02E02
    - 8 [Birch] Moss Garden S01E14
    + 15 [Birch] Moss Garden S01E15`,
  ],
  [
    'a follow that begins at S01E13 takes no S02E01 beside it',
    `> 0 [Ash] Moss Garden S01E13
    - 0.2 [Birch] Moss Garden S2 - 01
    + 7 [Ash] Moss Garden S01E14
    - 7.2 [Birch] Moss Garden S2 - 02
    + 14 [Birch] Moss Garden S2 - 03
    - 15 [Ash] Moss Garden S01E15`,
  ],
  [
    'S01E13 is in doubt once another group’s S02E01 is taken',
    `> 0 [Ash] Moss Garden S01E12
    + 7 [Birch] Moss Garden S02E01
    - 7.5 [Ash] Moss Garden S01E13`,
  ],
  [
    'a group that has both seasons shows that the second is a new one',
    `> 0 [Ash] Moss Garden S01E13
    - 0.2 [Birch] Moss Garden S01E13
    + 1 [Birch] Moss Garden S02E01`,
  ],
  [
    'two counts that take turns are linked, however quickly the episodes come',
    `> 0 [Ash] Moss Garden S02E01
    - 0.1 [Birch] Moss Garden S01E13
    + 1 [Ash] Moss Garden S02E02
    - 1.1 [Birch] Moss Garden S01E14
    + 2 [Birch] Moss Garden S01E15`,
  ],
  [
    'two counts that are each posted at once are not linked',
    `> 0 [Ash] Moss Garden S02E01
    + 0.01 [Ash] Moss Garden S02E02
    - 1 [Birch] Moss Garden S01E13
    - 1.01 [Birch] Moss Garden S01E14
    - 1.02 [Birch] Moss Garden S01E15`,
  ],
  [
    'a group that is eight episodes behind does not count in another way',
    `> 0 [Ash] Moss Garden S02E08
    + 7 [Ash] Moss Garden S02E09
    - 7.2 [Slow] Moss Garden S02E01
    + 14 [Ash] Moss Garden S02E10
    - 14.2 [Slow] Moss Garden S02E02
    - 15 [Birch] Moss Garden S02E10
    + 21 [Ash] Moss Garden S02E11`,
  ],
  [
    'a dub that is weeks behind tells nothing of the count',
    `> 0 [Ash] Moss Garden S02E09
    - 0.2 [Voice] Moss Garden S02E01 (English Dub)
    + 7 [Ash] Moss Garden S02E10
    - 7.2 [Voice] Moss Garden S02E02 (English Dub)
    + 14 [Birch] Moss Garden S02E11
    - 15 [Ash] Moss Garden S02E11`,
  ],
  [
    'a season’s second part goes on from its first',
    `> 0 [Ash] Moss Garden S2 - 01
    + 7 [Ash] Moss Garden S2 - 02
    + 14 [Ash] Moss Garden S2 - 03
    + 100 [Ash] Moss Garden S2 Part 2 - 01
    - 100.2 [Birch] Moss Garden S02E04
    + 107 [Birch] Moss Garden S02E05
    - 107.2 [Ash] Moss Garden S2 Part 2 - 02`,
  ],
  [
    'a second part is not filled from the first, and is linked to two other counts',
    `- -100 [Ash] Moss Garden S2 - 05
    > 0 [Ash] Moss Garden S2 Part 2 - 01
    - 0.2 [Birch] Moss Garden S02E13
    - 1 [Cedar] Moss Garden - 25
    + 7 [Ash] Moss Garden S2 Part 2 - 02
    - 7.2 [Birch] Moss Garden S02E14
    - 8 [Cedar] Moss Garden - 26
    + 14 [Birch] Moss Garden S02E15
    - 15 [Cedar] Moss Garden - 27
    + 22 [Cedar] Moss Garden - 28`,
  ],
  [
    'a late dub of a second part does not move it',
    `> 0 [Ash] Moss Garden S2 Part 2 - 01
    - 0.2 [Birch] Moss Garden S02E13
    + 7 [Ash] Moss Garden S2 Part 2 - 02
    - 7.2 [Birch] Moss Garden S02E14
    - 14 [Voice] Moss Garden S2 Part 2 - 01 (English Dub)
    + 14.1 [Ash] Moss Garden S2 Part 2 - 03
    - 14.2 [Birch] Moss Garden S02E15`,
  ],
  [
    'two other counts that are linked first are still in doubt beside the followed one',
    `> 0 [Ash] Moss Garden - 01
    - 0.2 [Birch] Moss Garden S2 - 01
    - 1 [Cedar] Moss Garden - 13
    - 7.2 [Birch] Moss Garden S2 - 02
    - 8 [Cedar] Moss Garden - 14`,
  ],
  [
    'a higher count stays in doubt while the followed one catches up',
    `> 0 [Ash] Moss Garden - 01
    - 1 [Birch] Moss Garden - 11
    + 7 [Ash] Moss Garden - 02
    + 14 [Ash] Moss Garden - 03
    + 21 [Ash] Moss Garden - 04
    - 22 [Birch] Moss Garden - 14`,
  ],
  [
    'a group that posts an episode with and without the year posts two shows',
    `> 0 [GULL] Low.Tide.2026.S01E01
    - 1 [GULL] Low.Tide.S01E01
    - 6 [KELP] Low.Tide.S01E02
    + 7 [GULL] Low.Tide.2026.S01E02`,
  ],
  [
    'a bare name that had an episode days before every group that gives the year is another show',
    `- -2 [KELP] Low.Tide.S01E01
    > 0 [GULL] Low.Tide.2026.S01E01
    - 0.2 [MOSS] Low.Tide.2026.S01E01
    - 5 [KELP] Low.Tide.S01E02
    + 7 [GULL] Low.Tide.2026.S01E02`,
  ],
  [
    'a group that leaves out the year posts the same show',
    `> 0 [GULL] Low.Tide.2026.S01E01
    - 1 [KELP] Low.Tide.S01E01
    + 7 [KELP] Low.Tide.S01E02`,
  ],
])('%s', async (_, script) => {
  const { core, wanted } = await play(script)
  expect((await core.added()).sort()).toEqual(wanted.sort())
})

test.each([
  [true, 1],
  [false, 3],
])('asked whether the count has started again, and told %s, it has %i episodes', async (yes, count) => {
  const { core, questions } = await play(RESTARTED)
  expect(questions.map(({ question }) => question)).toEqual(['Is “Moss Garden - 1” season 2, episode 1?'])
  await core.call('shows.answer', { id: questions[0].id, yes })
  expect(await core.added()).toHaveLength(count)
})

test('an old episode raises no question once it is known how the seasons are counted through', async () => {
  const { questions } = await play(`
    > 0 [Ash] Moss Garden S2 - 01
    - 1 [Birch] Moss Garden - 13
    + 7 [Ash] Moss Garden S2 - 02
    - 8 [Birch] Moss Garden - 14
    - 9 [Attic] Moss Garden - 07`)
  expect(questions).toEqual([])
})

test('that the followed group has started again says nothing of another group’s numbers', async () => {
  const { core, questions } = await play(RESTARTED)
  await core.call('shows.answer', { id: questions[0].id, yes: true })
  await core.refresh([{ ...posted('[Attic] Moss Garden - 04 1080p'), date: new Date(Date.UTC(2026, 2, 3)) }])
  expect(await core.added()).toHaveLength(1)
})

const RUNNING = `
  > 0 [Ash] Moss Garden - 01
  + 7 [Ash] Moss Garden - 02`

test('a new name under which the followed group counts on is asked about, and taken after a yes', async () => {
  const { core, questions } = await play(`${RUNNING}
    - 14 [Ash] Koke no Niwa - 03
    - 21 [Ash] Koke no Niwa - 04`)
  expect(questions).toMatchObject([
    { question: 'Is “Koke no Niwa” the same show as “Moss Garden”?', detail: expect.stringContaining('new name') },
  ])
  expect(await core.added()).toHaveLength(2)
  await core.call('shows.answer', { id: questions[0].id, yes: true })
  expect(await core.added()).toHaveLength(4)
})

test('a new name that is said to be another show is not asked about again', async () => {
  const { core, questions } = await play(`${RUNNING}
    - 14 [Ash] Night Ferry - 03`)
  await core.call('shows.answer', { id: questions[0].id, yes: false })
  await core.refresh([{ ...posted('[Ash] Night Ferry - 04 1080p'), date: new Date(Date.UTC(2026, 2, 22)) }])
  expect((await core.call('shows.list', {})).flatMap((show) => show.questions)).toEqual([])
  expect(await core.added()).toHaveLength(2)
})

test.each([
  ['was running already', '- 7.1 [Ash] Night Ferry - 02\n- 14 [Ash] Night Ferry - 03'],
  ['comes on another day', '- 11 [Ash] Night Ferry - 03'],
  ['is another group’s', '- 14 [Birch] Night Ferry - 03'],
  ['starts at 1', '- 14 [Ash] Night Ferry - 01\n- 14.1 [Ash] Night Ferry - 03'],
  ['is followed by the old name', '- 14 [Ash] Night Ferry - 03\n+ 14.1 [Ash] Moss Garden - 03'],
])('a name that %s raises no question', async (_, lines) => {
  const { core, wanted, questions } = await play(`${RUNNING}\n${lines}`)
  expect(questions).toEqual([])
  expect((await core.added()).sort()).toEqual(wanted.sort())
})

test('a show that is followed itself is not held back as another’s new name', async () => {
  const { core } = await play(RUNNING)
  await follow(core, 'Night Ferry')
  await core.refresh([{ ...posted('[Ash] Night Ferry - 03 1080p'), date: new Date(Date.UTC(2026, 2, 15)) }])
  expect(await core.added()).toContain('[Ash] Night Ferry - 03 1080p')
})
