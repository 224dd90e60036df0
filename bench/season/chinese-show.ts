import { DAY } from '../../shared/util/units'
import type { Dice } from './dice'
import { EPISODES, type InventedShow, pad } from './model'
import type { Names } from './names'
import { from, type Poster, postShow, type Release, type Run, scatter } from './posters'

/** The followed group gives two names and stops. Of the others, one gives only the first and one only the second. */
export function chineseShow(dice: Dice, names: Names, start: number): InventedShow {
  const { romaji, chinese } = names.drawAnime()
  const run: Run = { show: romaji, dice, airs: (n) => start + (n - 1) * 7 * DAY }
  const isSequel = dice.chance(0.5)
  const [han, latin] = isSequel ? [`${chinese} 第二季`, `${romaji} S2`] : [chinese, romaji]
  const number = ({ episodes, isFix }: Release): string =>
    episodes.length === EPISODES ? '01-12' : `${pad(episodes[0] ?? 0)}${isFix ? 'v2' : ''}`
  const poster = (title: (group: string, release: Release) => string, more: Partial<Poster>): Poster => {
    const group = names.draw('chineseGroup')
    const defaults: Omit<Poster, 'title'> = { group, feed: 'chinese', hours: [3, 60], resolutions: [720, 1080] }
    return { ...defaults, title: (release) => title(group, release), ...more }
  }
  const lead = poster(
    dice.pick([
      (group: string, one: Release) =>
        `[${group}] ${han} / ${latin} - ${number(one)} [WebRip ${one.resolution}p HEVC-10bit AAC][简繁内封字幕]`,
      (group: string, one: Release) =>
        `【${group}】★04月新番★[${han} / ${latin}][${number(one)}][${one.resolution}p][简日双语][招募翻译]`,
    ]),
    { hours: [2, 8], leavesOut: from(dice.whole(6, 11)) },
  )
  const { first, postings } = postShow(run, [
    lead,
    poster(
      (group, one) => `[${group}][${han}][第${number(one).replace(/(v2)?$/, '话$1')}][${one.resolution}P][简体][MP4]`,
      {},
    ),
    poster((group, one) => `[${group}][${latin}][${number(one)}][${one.resolution}P][CHS][MP4]`, { hasPack: true }),
    poster(
      (group, one) =>
        `[${group}] ${han} / ${latin} - ${number(one)} [${one.resolution}P][${dice.pick(['国语配音', '粤语配音'])}]`,
      { isUnwanted: true },
    ),
    {
      ...lead,
      feed: 'anime',
      isUnwanted: true,
      leavesOut: [],
      hours: [0.5, 2],
      title: (one) => `[Driftwood] ${latin} - ${number(one)} [${one.resolution}p][English Subs]`,
    },
  ])
  const strays = [`剧场版 ${chinese} / ${romaji} Movie`, `${chinese} / ${romaji} - OVA`, `${han} / ${latin} - 总集篇`]
  return {
    name: romaji,
    first,
    story: `its group gives ${isSequel ? 'its second season' : 'it'} two names, and stops`,
    names: [romaji, chinese],
    pattern: `(${han}|${latin})( - |\\]\\[第?)\\d\\d(?!-).*1080p.*(简|CHS)`,
    postings: [
      ...postings,
      ...scatter(
        run,
        'chinese',
        strays.map((stray) => `[${lead.group}] ${stray} [1080p][简繁内封字幕]`),
      ),
    ],
  }
}
