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
