import { check } from '../../../shared/api/contract'
import { type Episode, episodeSchema, ruleDraftSchema } from '../../../shared/model/rule'
import { parseRelease } from '../../../shared/release/release'
import { takesEverything } from '../../../shared/rules/compile'
import { messageOf } from '../../../shared/util/errors'
import { plural } from '../../../shared/util/units'
import { parseDate } from '../../sources/feed/dates'
import type { ImportedRule } from '../bundle'
import type { Folders } from './folders'
import { looksLikeRule, type Params, type StoredRule, storedRuleSchema } from './rule-file'
import { convertWords } from './words'

type Note = (remark: string) => void

/** What the rest of the profile means for its rules. */
export interface Surroundings {
  folders: Folders
  takeFixes: boolean
}

const STRICT_EPISODE_FILTER = /^\d{1,4}x(?:\d+(?:-\d*)?;)+$/i
const WITHOUT_COUNTERPART = {
  content_layout: 'content layout',
  tags: 'tags',
  download_path: 'folder for unfinished files',
  upload_limit: 'upload limit',
  download_limit: 'download limit',
  inactive_seeding_time_limit: 'limit on idle seeding',
  share_limit_action: 'action when seeding ends',
  stop_condition: 'stop condition',
  skip_checking: 'skipping of the hash check',
  seed_mode: 'seed mode',
  add_to_top_of_queue: 'place at the top of the queue',
  ssl_certificate: 'SSL certificate',
}

/** Reads 1x5, 01x05-REPACK or 2030.03.04. No show is named, so it counts for all of the rule's. */
function readEpisode(remembered: string): Episode | null {
  const what = remembered.replace(/-(REPACK|PROPER)/gi, '').trim()
  const fix = ['REPACK', 'PROPER'].filter((word) => remembered.toUpperCase().includes(word)).join(' ') || null
  const [, season, number] = /^(?:(\d{1,4})x)?(\d{1,5})$/i.exec(what) ?? []
  if (number)
    return episodeSchema.parse({ show: null, season: season ? Number(season) : null, numbers: [Number(number)], fix })
  const { date } = parseRelease(`Show ${what.replaceAll('x', '.')}`)
  return date ? episodeSchema.parse({ show: null, date, fix }) : null
}

function readEpisodes(remembered: string[], note: Note): Episode[] {
  const read = remembered.map(readEpisode)
  const unread = remembered.filter((_, index) => !read[index])
  if (unread.length > 0) note(`it no longer remembers ${unread.join(', ')}, which Weir cannot read as episodes`)
  return [
    ...new Map(read.flatMap((episode) => (episode ? [[JSON.stringify(episode), episode] as const] : []))).values(),
  ]
}

function noteLosses(params: Params, note: Note): void {
  const isSet = (value: unknown): boolean =>
    typeof value === 'number' ? value > 0 : !/^(|false|None|Default|Original|Stop)$/.test(String(value ?? ''))
  const lost = Object.entries(WITHOUT_COUNTERPART).flatMap(([key, label]) => (isSet(params[key]) ? label : []))
  if (lost.length > 0) note(`Weir has no counterpart for its ${lost.join(', ')}`)
}

function convertRule(name: string, stored: StoredRule, { folders, takeFixes }: Surroundings, note: Note): ImportedRule {
  const { params, episodeFilter, lastMatch } = stored
  const limit = (key: 'ratio_limit' | 'seeding_time_limit'): number | null => {
    const own = params[key] ?? -2
    const value = own === -2 ? (folders.categories.get(params.category)?.[key] ?? -2) : own
    if (value === -1) note('it had no seeding limit, and here follows the one in Settings')
    return value >= 0 ? value : null
  }
  const draft = check(ruleDraftSchema, {
    ...convertWords({ ...stored, useRegex: stored.useRegex ?? false }, note),
    name,
    enabled: stored.enabled ?? true,
    episodeFilter,
    smartFilter: stored.smartFilter ?? false,
    takeFixes: Boolean(stored.smartFilter) && takeFixes,
    pauseDays: Math.max(stored.ignoreDays ?? 0, 0),
    start: params.stopped ? 'paused' : params.stopped === false ? 'started' : 'default',
    category: params.category,
    saveTo: folders.saveTo(params, note),
    seedRatio: limit('ratio_limit'),
    seedMinutes: limit('seeding_time_limit'),
  })
  const importedMatchAt = lastMatch ? parseDate(lastMatch) : null
  if (draft.pauseDays > 0)
    note(`“ignore subsequent matches” becomes a pause of ${plural(draft.pauseDays, 'day')} after a match`)
  if (draft.pauseDays > 0 && lastMatch && importedMatchAt === null)
    note(`its last match, “${lastMatch}”, is not a date`)
  if (episodeFilter && !STRICT_EPISODE_FILTER.test(episodeFilter))
    note(`qBittorrent could not read all of the episode filter “${episodeFilter}”; Weir goes by what it says`)
  if (takesEverything(draft) && stored.affectedFeeds.length > 0) note('it matches every title in its feeds')
  noteLosses(params, note)
  const importedEpisodes = readEpisodes(stored.previouslyMatchedEpisodes, note)
  return { ...draft, feedUrls: stored.affectedFeeds, importedEpisodes, importedMatchAt }
}

/** The rules of download_rules.json, in the order that qBittorrent tried them. */
export function convertRules(content: Record<string, unknown>, around: Surroundings, notes: string[]): ImportedRule[] {
  const ranked = Object.entries(content).flatMap(([key, value]) => {
    const name = key.trim() || 'Unnamed rule'
    const remarks = new Set<string>()
    try {
      if (!looksLikeRule(value)) throw new Error('it has none of a rule’s fields')
      const stored = check(storedRuleSchema, value)
      const rule = convertRule(name, stored, around, (remark) => remarks.add(remark))
      return { rule: { ...rule, remarks: [...remarks] }, priority: stored.priority ?? 0 }
    } catch (error) {
      notes.push(`Rule ${name} was left out: ${messageOf(error)}`)
      return []
    }
  })
  const rules = ranked.sort((a, b) => a.priority - b.priority).map(({ rule }) => rule)
  if (rules.some(({ importedEpisodes }) => importedEpisodes?.length))
    notes.push('Remembered episodes name no show, so they count for every show of their rule')
  if (rules.some(({ smartFilter }) => smartFilter))
    notes.push('The smart filter lets through a title that names no episode, as qBittorrent did before 5.2')
  if (rules.some(({ episodeFilter }) => episodeFilter))
    notes.push(
      'Episode filters also match spellings that qBittorrent missed, such as “Season 1 Episode 2” and “Show - 02”',
    )
  return rules
}
