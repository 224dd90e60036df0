import type { Command } from 'commander'
import { isWithin, tidyPath } from '../shared/model/feed-folder'
import type { RuleDraft } from '../shared/model/rule'
import { BUILT_IN } from '../shared/model/settings'
import { InputError } from '../shared/util/errors'
import { findFeeds, folderPath } from './lookup'
import { warn } from './output'
import type { Session } from './session'
import { asCount, asMinutes, asNumber, asPath, asSize, given, orDefaultWord, orOffWord, repeated } from './values'

type Same =
  | 'show'
  | 'mustContain'
  | 'mustNotContain'
  | 'minSize'
  | 'maxSize'
  | 'minSeeders'
  | 'category'
  | 'saveTo'
  | 'notifyOnly'

export interface RuleFlags extends Partial<Pick<RuleDraft, Same | 'name' | 'start' | 'seedRatio' | 'seedMinutes'>> {
  regex?: boolean
  episodes?: string
  smart?: boolean
  fixes?: boolean
  maxAge?: number
  feed?: string[]
  folder?: string[]
  allFeeds?: true
  feedCategory?: string
  description?: string
  prefer?: string[]
  wait?: number
  pauseDays?: number
  freeleech?: boolean
  maxPerDay?: number
  paused?: boolean
  library?: string | false
  client?: string
  enable?: true
  disable?: true
}

export function withRuleFlags(command: Command): Command {
  const toggle = (name: string, help: string): Command =>
    command.option(`--${name}`, help).option(`--no-${name}`, 'the opposite')
  command
    .option('--show <name>', 'only this show or film, under any of its names')
    .option('--must-contain <words>', 'words that must all appear; | separates alternatives')
    .option('--must-not-contain <words>', 'words that each rule a title out')
  toggle('regex', 'read both as regular expressions')
  command.option('--episodes <filter>', 'an episode filter such as "1x2;5;8-15;30-"')
  toggle('smart', 'take each episode once')
  toggle('fixes', 'also take each REPACK, PROPER or v2 once')
  command
    .option('--max-age <days>', 'ignore older articles; 0 for no limit', asNumber)
    .option('--feed <feed>', 'read this feed (repeatable); without it, every feed', repeated)
    .option('--folder <name>', 'read this folder of feeds, also those put there later (repeatable)', repeated)
    .option('--all-feeds', 'read every feed, also those added later')
    .option('--min-size <size>', 'such as 700MB', asSize)
    .option('--max-size <size>', 'such as 4GB', asSize)
    .option('--min-seeders <count>', 'wait until it has this many', asCount)
    .option('--feed-category <words>', 'one of the article’s categories must have these words')
    .option('--description <words>', 'the article’s text must have these words')
    .option('--prefer <words>', 'a preference, best first (repeatable)', repeated)
    .option('--wait <hours>', 'wait this long for the first preference', asNumber)
    .option('--pause-days <days>', 'take nothing for this long after a match', asNumber)
    .option('--max-per-day <count>', 'take at most this many in 24 hours; 0 for no limit', orOffWord(asCount))
  toggle('freeleech', 'take only what the feed says is freeleech')
  toggle('notify-only', 'tell of matches and add nothing')
  toggle('paused', 'add torrents paused')
  return command
    .option('--start <how>', 'paused, started or default')
    .option('--category <name>', 'the category, whose folder is then the save path')
    .option('--save-to <dir>', 'a folder; {show}, {season}, {feed} and {rule} are filled in')
    .option('--library <dir>', 'put finished episodes and films in this library folder, or in the "default" one')
    .option('--no-library', 'put them in no library')
    .option('--client <name>', `send to this client, to "${BUILT_IN}", or to the "default"`)
    .option('--seed-ratio <ratio>', 'stop seeding at this ratio, or "default"', orDefaultWord(asNumber))
    .option('--seed-minutes <minutes>', 'stop seeding after this long, or "default"', orDefaultWord(asMinutes))
    .option('--enable', 'switch the rule on')
    .option('--disable', 'switch the rule off')
}

function orDefault<Value>(value: Value): Value | null {
  return value === 'default' ? null : value
}

/** `--feed` and `--folder` together say all that the rule reads. */
async function readingFrom(session: Pick<Session, 'call'>, flags: RuleFlags): Promise<Partial<RuleDraft>> {
  const { feed, folder, allFeeds } = flags
  if (allFeeds && folder) throw new InputError('Give either --all-feeds or --folder')
  if (folder?.some((typed) => !tidyPath(typed))) throw new InputError('--folder needs the name of a folder')
  if (allFeeds) return { feeds: 'all', folders: [] }
  if (!feed && !folder) return {}
  const folders = [...new Set(await Promise.all((folder ?? []).map((typed) => folderPath(session, typed))))]
  const feeds = await session.call('feeds.list', {})
  for (const path of folders)
    if (!feeds.some((one) => isWithin(one.folder, path))) warn(`The folder “${path}” has no feeds yet`)
  return { feeds: (await findFeeds(session, feed ?? [])).map(({ id }) => id), folders }
}

/** The fields that the flags change. */
export async function ruleChanges(session: Pick<Session, 'call'>, flags: RuleFlags): Promise<Partial<RuleDraft>> {
  const { name, mustContain, mustNotContain, minSize, maxSize, minSeeders, category, notifyOnly, saveTo, paused } =
    flags
  // A folder that starts with a placeholder goes under the download folder; another client's is not on this machine.
  const isLocalPath = saveTo && !saveTo.startsWith('{') && (flags.client ?? BUILT_IN) === BUILT_IN
  return given({
    ...{ name, mustContain, mustNotContain, minSize, maxSize, minSeeders, category, notifyOnly },
    show: flags.show,
    enabled: flags.enable ?? (flags.disable && false),
    useRegex: flags.regex,
    episodeFilter: flags.episodes,
    smartFilter: flags.smart,
    takeFixes: flags.fixes,
    maxAgeDays: flags.maxAge,
    ...(await readingFrom(session, flags)),
    feedCategories: flags.feedCategory,
    descriptionWords: flags.description,
    preferences: flags.prefer?.filter(Boolean),
    waitHours: flags.wait,
    pauseDays: flags.pauseDays,
    freeleechOnly: flags.freeleech,
    maxPerDay: flags.maxPerDay,
    start: paused === undefined ? flags.start : paused ? 'paused' : 'started',
    saveTo: isLocalPath ? asPath(saveTo) : saveTo,
    library: flags.library === false ? '' : flags.library === 'default' ? null : flags.library && asPath(flags.library),
    client: orDefault(flags.client),
    seedRatio: orDefault(flags.seedRatio),
    seedMinutes: orDefault(flags.seedMinutes),
  })
}
