import { DAY } from '../../shared/util/units'
import type { Dice } from './dice'
import { EPISODES, type InventedShow, pad } from './model'
import type { Names } from './names'
import { from, lastYear, type Poster, packOf, postShow, type Release, type Run, scatter } from './posters'

export const FIRST_SEASON_STORIES = [
  'its group stops',
  'its group takes a new name',
  'its group renames it, with a title that has both names',
  'its group renames it without warning',
] as const

export const SECOND_SEASON_STORIES = [
  'its group counts on from 13, and stops',
  'its group counts from S2 - 01, and stops',
  'its group counts from S2 - 13',
  'its group starts again at 01 without a season',
  'its group changes from 13 and up to S2',
  'its group changes from S2 to 13 and up',
  'its group gives the season a subtitle',
  'it is the second part of a season',
] as const

type Story = (typeof FIRST_SEASON_STORIES)[number] | (typeof SECOND_SEASON_STORIES)[number]

/** What comes before the number in a title, and how much higher than 1 it starts. */
type Count = [head: string, offset: number]

function numberIn([head, offset]: Count, { episodes, isFix }: Release): string {
  const numbers = episodes.map((episode) => pad(episode + offset))
  if (episodes.length < EPISODES) return `${head}${numbers.join('-')}${isFix ? 'v2' : ''}`
  return head.endsWith('E') ? head.slice(0, -1) : `${head.replace(/- $/, '')}(${numbers[0]}-${numbers.at(-1)})`
}

function fansubPoster(dice: Dice, group: string, count: (episode: number) => Count, more: Partial<Poster>): Poster {
  const tail = dice.pick([
    (lines: number) => `(${lines}p) [${dice.checksum()}].mkv`,
    (lines: number) => `[${lines}p][HEVC 10bit][AAC]`,
    (lines: number) => `[WEB ${lines}p x264 AAC][${dice.checksum()}]`,
  ])
  const title = (release: Release): string =>
    `[${group}] ${numberIn(count(release.episodes[0] ?? 0), release)} ${tail(release.resolution)}`
  return { group, feed: 'anime', hours: [0.5, 2], resolutions: [480, 720, 1080], title, ...more }
}

export function fansubShow(dice: Dice, names: Names, start: number, story: Story): InventedShow {
  const { romaji, english } = names.drawAnime()
  const isSequel = SECOND_SEASON_STORIES.some((one) => one === story)
  const isPart = story === 'it is the second part of a season'
  const turn = dice.whole(4, 9)
  // A recap takes one week's place.
  const recapAfter = dice.whole(5, 10)
  const run: Run = { show: romaji, dice, airs: (n) => start + (n > recapAfter ? n : n - 1) * 7 * DAY }
  const both = dice.pick([`${romaji} (${english})`, `${english} / ${romaji}`, `${romaji} | ${english}`])
  const subtitled = `${romaji} - ${story === 'its group gives the season a subtitle' ? names.draw('subtitle') : ''}`
  const [plain, onward, seasonal]: [Count, Count, Count] = [
    [`${romaji} - `, 0],
    [`${romaji} - `, 12],
    [`${romaji} S2 - `, 0],
  ]
  const leadCounts: Partial<Record<Story, (episode: number) => Count>> = {
    'its group renames it, with a title that has both names': (n) => [
      `${n < turn ? romaji : n === turn ? both : english} - `,
      0,
    ],
    'its group renames it without warning': (n) => (n < turn ? plain : [`${english} - `, 0]),
    'its group counts on from 13, and stops': () => onward,
    'its group counts from S2 - 01, and stops': () => seasonal,
    'its group counts from S2 - 13': () => [seasonal[0], 12],
    'its group changes from 13 and up to S2': (n) => (n < turn ? onward : seasonal),
    'its group changes from S2 to 13 and up': (n) => (n < turn ? seasonal : onward),
    'its group gives the season a subtitle': () => [`${subtitled} - `, 0],
    'it is the second part of a season': () => [`${romaji} S2 Part 2 - `, 0],
  }
  const leadCount = leadCounts[story] ?? (() => plain)
  const [second, third]: [Count, Count] = isPart
    ? [
        [`${romaji} S02E`, 12],
        dice.pick<Count>([
          [`${romaji} - `, 24],
          [`${romaji} 2nd Season Part 2 - `, 0],
        ]),
      ]
    : isSequel
      ? [
          dice.pick<Count>([
            [`${romaji} S02E`, 0],
            [`${both} S02E`, 0],
            [`${romaji} 2nd Season - `, 0],
          ]),
          dice.pick<Count>([onward, onward, [`${romaji} S01E`, 12], [`${romaji} II - `, 0]]),
        ]
      : [dice.pick<Count>([plain, [`${romaji} S01E`, 0]]), dice.pick<Count>([plain, [`${both} - `, 0]])]

  const lead = names.draw('fansubGroup')
  const stops = story.endsWith('stops') || story === 'its group takes a new name'
  const tagged = (group: string, tag: string, hours: Poster['hours']): Poster => ({
    ...fansubPoster(dice, group, leadCount, { hours, resolutions: [1080], isUnwanted: true }),
    title: (release) => `[${group}] ${numberIn(leadCount(1), release)} ${tag.replace('#', String(release.resolution))}`,
  })
  const spinOff = `${romaji}${dice.pick([' Mini', ' Gaiden', ': Chibi Gekijou'])} - `
  const posters = [
    fansubPoster(dice, lead, leadCount, { leavesOut: stops ? from(turn) : [dice.whole(2, 12)], hasPack: !stops }),
    fansubPoster(dice, names.draw('fansubGroup'), () => second, {
      hours: [0.3, 10],
      resolutions: [720, 1080],
      hasPack: true,
    }),
    fansubPoster(dice, names.draw('fansubGroup'), () => third, { hours: [12, 90], resolutions: [1080] }),
    tagged('VoiceBox', dice.pick(['(English Dub) [#p]', '[#p] [Dubbed]']), [330, 340]),
    tagged('Soleil', dice.pick(['VOSTFR [#p]', '[#p][Sub ITA]', '[#p] [Legendado PT-BR]']), [0, 12]),
    fansubPoster(dice, lead, () => [spinOff, 0], { isUnwanted: true, resolutions: [1080], hours: [20, 30] }),
  ]
  if (story === 'its group takes a new name')
    posters.push(fansubPoster(dice, `Neo${lead}`, leadCount, { leavesOut: from(1).slice(0, turn - 1) }))

  const { first, postings } = postShow(run, posters)
  const [head, offset] = leadCount(1)
  const [recapHead, recapOffset] = leadCount(recapAfter)
  const recap = `[${lead}] ${recapHead}${pad(recapAfter + recapOffset)}.5 (1080p) [${dice.checksum()}].mkv`
  const extras = [
    '- OVA',
    '- OVA 02',
    '- NCOP 01',
    '- NCED2',
    'Movie',
    'the Movie 2 - Saigo no Tabi',
    '- SP01',
    '- PV 03',
  ]
  const strays = extras.filter(() => dice.chance(0.6)).map((extra) => `[${lead}] ${romaji} ${extra} (1080p)`)
  const oldDiscs = fansubPoster(dice, 'Cellar', () => plain, { isUnwanted: true })
  const past = isSequel
    ? [
        ...lastYear(
          run,
          fansubPoster(dice, lead, () => plain, { resolutions: [1080] }),
        ),
        packOf(run, oldDiscs, dice.between(run.airs(1), run.airs(EPISODES))),
        ...scatter(run, 'anime', [
          `[Cellar] ${romaji} - ${pad(dice.whole(1, 12))} [BD 1080p FLAC]`,
          `[Attic] ${romaji} S01E${pad(dice.whole(1, 12))} [1080p]`,
        ]),
      ]
    : []
  const numbers = from(1).map((episode) => pad(episode + offset))
  const heads = isSequel
    ? offset === 0 && !isPart
      ? [head, `${romaji} S2 - `, `${romaji} S02E`, `${romaji} 2nd Season - `, `${romaji} II - `]
      : [head]
    : [romaji, english].flatMap((name) => [`${name} - `, `${name} S01E`])
  return {
    name: romaji,
    first,
    story,
    names: [romaji, english, subtitled],
    pattern: `^\\[[^\\]]+\\] (${[...new Set(heads)].join('|')})(${numbers.join('|')})(v\\d)? .*1080p`,
    postings: [
      ...postings,
      { title: recap, feed: 'anime', at: run.airs(recapAfter) + 7 * DAY },
      ...scatter(run, 'anime', strays),
      ...past,
    ],
  }
}
