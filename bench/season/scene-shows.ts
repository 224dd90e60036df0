import { DAY } from '../../shared/util/units'
import type { Dice } from './dice'
import { EPISODES, type InventedShow, pad } from './model'
import { EPISODE_TITLES, GUESTS, type Names } from './names'
import { from, lastYear, type Poster, packOf, postShow, type Release, type Run, scatter } from './posters'

export const SCENE_STORIES = [
  'its group stops',
  'its group takes a new name',
  'its group adds the year to its name',
  'it is a remake, and the original is posted too',
  'a remake of it is running too',
  'it has a double episode',
  'one episode is only in the pack',
] as const

const dotted = (text: string): string => text.replaceAll(' ', '.')

function numberOf(season: number, { episodes }: Release, joiner = 'E'): string {
  return `S${pad(season)}${episodes.length === EPISODES ? '' : `E${episodes.map(pad).join(joiner)}`}`
}

function scenePoster(group: string, head: (release: Release) => string, more: Partial<Poster> = {}): Poster {
  const title = (release: Release): string =>
    dotted(`${head(release)}${release.isFix ? ' REPACK' : ''} ${release.resolution}p WEB H264-${group}`)
  return { group, feed: 'tv', hours: [0.2, 2], resolutions: [720, 1080], title, ...more }
}

export function sceneShow(
  dice: Dice,
  names: Names,
  start: number,
  story: (typeof SCENE_STORIES)[number],
): InventedShow {
  const bare = names.draw('scene')
  const year = new Date(start).getUTCFullYear()
  const isRemake = story === 'it is a remake, and the original is posted too'
  const [name, season] = isRemake ? [`${bare} ${year}`, 1] : [bare, dice.whole(2, 5)]
  const turn = dice.whole(4, 9)
  const isDouble = story === 'it has a double episode'
  const run: Run = { show: name, dice, airs: (n) => start + (isDouble && n === turn + 1 ? turn - 1 : n - 1) * 7 * DAY }
  const [lead, second, third] = [names.draw('sceneGroup'), names.draw('sceneGroup'), names.draw('sceneGroup')]
  const plain = (release: Release): string => `${name} ${numberOf(season, release)}`
  const datedName = `${bare} ${year - season + 1}`
  const leadHead = (release: Release): string =>
    story === 'its group adds the year to its name' && (release.episodes[0] ?? 0) >= turn
      ? `${datedName} ${numberOf(season, release)}`
      : plain(release)
  const episodeTitle = ({ episodes }: Release): string =>
    episodes.length === 1 ? ` ${EPISODE_TITLES[((episodes[0] ?? 0) + turn) % EPISODES]}` : ''
  const other = (head: (release: Release) => string, hours: Poster['hours']): Poster =>
    scenePoster(dice.pick([lead, second, 'SPRAT']), head, { isUnwanted: true, hours })

  const stops = story === 'its group stops' || story === 'its group takes a new name'
  const gap = story === 'one episode is only in the pack' ? [turn] : []
  const joins: Poster['joins'] = isDouble ? [turn, turn + 1] : undefined
  const posters: Poster[] = [
    scenePoster(lead, leadHead, { leavesOut: stops ? from(turn) : gap, joins }),
    {
      group: second,
      feed: 'tv',
      hours: [0.1, 9],
      resolutions: [720, 1080, 2160],
      leavesOut: gap,
      hasPack: true,
      title: (release) =>
        dotted(
          `${plain(release)}${episodeTitle(release)}${release.isFix ? ' PROPER' : ''} ${release.resolution}p ` +
            `NF WEB-DL DDP5.1 H.264-${second}`,
        ),
    },
    {
      group: third,
      feed: 'tv',
      hours: [5, 50],
      resolutions: [480, 1080],
      leavesOut: gap,
      joins,
      title: (release) =>
        `${name.replace(' and ', ' & ')} ${numberOf(season, release, '-E')}${release.isFix ? ' REPACK' : ''} ` +
        `${release.resolution}p HEVC x265-${third}`,
    },
    other((release) => `${plain(release)} ${dice.pick(['GERMAN DL', 'FRENCH', 'iTALiAN', 'VOSTFR'])}`, [0, 30]),
  ]
  if (story === 'its group takes a new name')
    posters.push(scenePoster(`${lead}TV`, plain, { leavesOut: from(1).slice(0, turn - 1) }))
  const namesake = isRemake ? dice.pick([`${bare} 1994`, bare]) : `${bare} ${dice.pick([String(year), 'AU'])}`
  if (isRemake || story === 'a remake of it is running too')
    posters.push(other((release) => `${namesake} ${numberOf(1, release)}`, [-60, 60]))
  const spinOff = `${bare} ${dice.pick(['Origins', 'Unlocked', 'The Aftershow', 'New Orleans'])}`
  posters.push(other((release) => `${spinOff} ${numberOf(season, release)}`, [-3, 3]))

  const { first, postings } = postShow(run, posters)
  const before = scenePoster(lead, (release) => `${name} ${numberOf(season - 1, release)}`, { isUnwanted: true })
  const strays = [
    `${name} S${pad(season)}E00 Behind the Scenes 1080p WEB H264-${lead}`,
    `${name} S00E0${season} Holiday Special 1080p WEB H264-${second}`,
    `${bare} The Movie ${year} 1080p BluRay x264-${lead}`,
    ...(isRemake ? [] : [3, 11].map((n) => `${name} S${pad(season - 1)}E${pad(n)} 1080p BluRay x264-${third}`)),
  ]
  const oldPack = packOf(
    run,
    scenePoster('CELLAR', (release) => `${name} ${numberOf(season - 1, release)}`),
    start + 30 * DAY,
  )
  return {
    name,
    first,
    story,
    names: [name, datedName],
    pattern: `^${bare.replaceAll(' ', '[. ]').replace('and', '(and|&)')}${isRemake ? `[. ]${year}` : '([. ]\\d{4})?'}[. ]S${pad(season)}E(?!00)\\d\\d.*1080p`,
    postings: [
      ...postings,
      ...scatter(run, 'tv', strays.map(dotted)),
      ...(isRemake ? [] : [...lastYear(run, before), { ...oldPack, holds: undefined }]),
    ],
  }
}

/** Monday to Thursday for three weeks. */
export function dailyShow(dice: Dice, names: Names, monday: number): InventedShow {
  const name = names.draw('daily')
  const run: Run = { show: name, dice, airs: (n) => monday + (Math.floor((n - 1) / 4) * 7 + ((n - 1) % 4)) * DAY }
  const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10).replaceAll('-', ' ')
  const day = ({ episodes }: Release): string => dayOf(run.airs(episodes[0] ?? 0))
  const guest = ({ episodes }: Release): string => GUESTS[(episodes[0] ?? 0) % GUESTS.length] ?? ''
  const [lead, second] = [names.draw('sceneGroup'), names.draw('sceneGroup')]
  const { first, postings } = postShow(run, [
    scenePoster(lead, (release) => `${name} ${day(release)} ${guest(release)}`, { leavesOut: [dice.whole(2, 12)] }),
    scenePoster(second, (release) => `${name} ${day(release)}`, { hours: [0.1, 20] }),
    scenePoster(lead, (release) => `${name} Extra Time ${day(release)}`, { isUnwanted: true }),
  ])
  const repeats = [40, 300].map((days) => dotted(`${name} ${dayOf(monday - days * DAY)} 1080p WEB H264-${second}`))
  const months = [1, EPISODES].map((n) => dayOf(run.airs(n)).slice(0, 7).replace(' ', '\\.'))
  return {
    name,
    first,
    story: 'it is on four days a week',
    names: [name],
    pattern: `^${name.replaceAll(' ', '\\.')}\\.(${months.join('|')})\\.\\d\\d.*1080p`,
    postings: [...postings, ...scatter(run, 'tv', repeats)],
  }
}
