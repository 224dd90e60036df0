import { DAY, HOUR } from '../../shared/util/units'
import { chineseShow } from './chinese-show'
import { Dice } from './dice'
import { FIRST_SEASON_STORIES, fansubShow, SECOND_SEASON_STORIES } from './fansub-shows'
import { FEEDS, type Posting, pad, type Season } from './model'
import { Names } from './names'
import { dailyShow, SCENE_STORIES, sceneShow } from './scene-shows'

/** A Monday. */
const START = Date.UTC(2026, 3, 6)
const DAYS = 99
const OTHERS_A_DAY = 8
const WORDS = 'Amber Brass Cedar Dusty Frozen Gilded Hollow Ivory Lunar Misty Olive Scarlet Tidal Velvet'.split(' ')
const NOUNS = 'Anchor Beacon Canyon Delta Ferry Glacier Island Lagoon Meadow Quarry Signal Tower'.split(' ')

/** Other shows, enough to push a release out of its feed in two or three days. */
function others(dice: Dice, feed: Posting['feed']): Posting[] {
  return Array.from({ length: DAYS * OTHERS_A_DAY }, (_, index) => {
    const at = START + (index + dice.between(0, 1)) * (DAY / OTHERS_A_DAY)
    const name = `${WORDS[index % WORDS.length]} ${NOUNS[(Math.floor(index / WORDS.length) % 4) + 4 * FEEDS.indexOf(feed)]}`
    const [number, lines] = [pad(1 + Math.floor(index / (7 * OTHERS_A_DAY))), dice.pick([720, 1080, 1080])]
    const titles = {
      tv: `${name.replace(' ', '.')}.S01E${number}.${lines}p.WEB.H264-${dice.pick(['GULL', 'KELP', 'SPRAT'])}`,
      anime: `[${dice.pick(['PaperCrane', 'Hotaru', 'Yuzu', 'Nori'])}] ${name} - ${number} (${lines}p) [${dice.checksum()}].mkv`,
      chinese: `[${dice.pick(['纸鹤字幕组', '青柠字幕社'])}] ${name} - ${number} [${lines}p][简体]`,
    }
    return { title: titles[feed], at, feed }
  })
}

/** Eight shows of twelve episodes, among other releases, with a week in which the client is off. */
export function inventSeason(seed: number): Season {
  const dice = new Dice(`season ${seed}`)
  const names = new Names(dice)
  const premiere = (): number => START + dice.between(0.5, 7) * DAY
  const offlineWeek = dice.whole(3, 9)
  const [sceneStories, sequelStories] = [[...SCENE_STORIES], [...SECOND_SEASON_STORIES]]
  const shows = [
    ...[1, 2, 3].map(() => sceneShow(dice, names, premiere(), dice.draw(sceneStories))),
    dailyShow(dice, names, START + (offlineWeek - 1) * 7 * DAY + 20 * HOUR),
    fansubShow(dice, names, premiere(), dice.pick(FIRST_SEASON_STORIES)),
    ...[1, 2].map(() => fansubShow(dice, names, premiere(), dice.draw(sequelStories))),
    chineseShow(dice, names, premiere()),
  ]
  const postings = [...shows.flatMap((show) => show.postings), ...FEEDS.flatMap((feed) => others(dice, feed))]
  const from = START + (offlineWeek * 7 + dice.between(-2, 2)) * DAY
  return {
    shows,
    postings: postings.sort((a, b) => a.at - b.at),
    start: START,
    end: START + DAYS * DAY,
    offline: { from, to: from + 7 * DAY },
  }
}

/** The times at which the client looks at its feeds. */
export function visits({ start, end, offline }: Season, everyHours: number): number[] {
  const times = Array.from({ length: (end - start) / (everyHours * HOUR) + 1 }, (_, n) => start + n * everyHours * HOUR)
  return times.filter((time) => time < offline.from || time > offline.to)
}
