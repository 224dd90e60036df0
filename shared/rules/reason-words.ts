import type { EpisodeBound, ParamsOf, Reason, ReasonCode } from '../model/reason'
import type { Episode } from '../model/rule'
import type { Delivery, Placement } from '../model/take'
import { formatMoment } from '../util/dates'
import { formatSizeBeside, writeSize } from '../util/numbers'
import { formatSize, plural } from '../util/units'
import { nameEpisode } from './episode'
import { namePlace, namePlaces } from './shows/place'
import { listOf } from './words-condition'

const ALREADY_ADDED: Record<Delivery, string> = {
  unfinished: 'Already added',
  finished: 'Already downloaded',
  removed: 'Removed unfinished. Already added',
  'handed-over': 'Handed over',
}

const WORDS: { [Code in ReasonCode]: (params: ParamsOf<Code>) => string } = {
  'other-feed': () => 'It does not read this feed',
  'lacks-words': ({ terms }) => `Has no ${listOf(terms, 'or')}`,
  'has-unwanted-words': ({ terms }) => `Contains ${listOf(terms, 'and')}`,
  'lacks-pattern': () => 'Does not match Must contain',
  'has-unwanted-pattern': () => 'Matches Must not contain',
  'runaway-pattern': () => 'Its regular expression ran too long and was stopped',
  'excluded-everywhere': ({ cause }) => `${describeReason(cause)}, which all rules exclude`,
  'season-pack': () => 'A season pack matches no episode filter',
  'dated-episode': () => 'Names a date, not an episode',
  'no-episode': () => 'Names no episode',
  'other-episode': describeOtherEpisode,
  'too-old': ({ days }) => `Older than ${plural(days, 'day')}`,
  'too-small': ({ size, limit }) =>
    `At ${formatSizeBeside(size, limit)} it is below the minimum of ${writeSize(limit)}`,
  'too-large': ({ size, limit }) =>
    `At ${formatSizeBeside(size, limit)} it is above the maximum of ${writeSize(limit)}`,
  'other-category': ({ categories }) => `Not in the feed category “${categories}”`,
  'other-description': ({ cause }) => `Description: ${describeReason(cause)}`,
  'cinema-recording': () => 'A cinema recording, which the rule’s words do not ask for',
  'other-show': ({ show }) => `Not ${show}`,
  'other-year': ({ year }) => (year ? `Another show of that name, from ${year}` : 'Another show of that name'),
  'not-regular': ({ kind }) => `Not a regular episode: ${kind}`,
  'other-resolution': ({ resolution, wanted }) =>
    `${resolution ? `${resolution}p` : 'Names no resolution'}, and you follow this show in ${listOf(
      wanted.map((one) => `${one}p`),
      'or',
    )}`,
  'other-sound': ({ dub, isMultiAudio }) =>
    dub ? `Dubbed in ${upperFirst(dub)}` : isMultiAudio ? 'Has dubbed sound tracks too' : 'Not the dub that you follow',
  'other-subtitles': ({ languages }) =>
    languages.includes('none')
      ? 'Has no subtitles'
      : languages.length > 0
        ? `Has ${listOf(languages.map(upperFirst), 'and')} subtitles`
        : 'Does not name the subtitles that you follow',

  'will-add': () => 'Will be added',
  'will-try-link': () => 'Its link will be tried',
  'will-retry': () => 'Will be tried again',
  'will-complete-magnet': () => 'Its .torrent will go to the magnet that is already added',
  'will-notify': () => 'You will be notified; nothing is added',
  'already-added': ({ delivery, addedAt, judgedAt }) => `${ALREADY_ADDED[delivery]} ${formatMoment(addedAt, judgedAt)}`,
  'already-notified': () => 'Already notified',
  'being-added': () => 'Being added now',
  'earlier-rule': ({ rule }) => `Skipped: the earlier rule “${rule}” takes it`,
  'refused-before': ({ cause }) => `Refused: ${describeReason(cause)}`,
  'failed-before': ({ cause }) => `Failed: ${describeReason(cause)}`,
  'no-torrent': () => 'Skipped: it has no torrent',
  'same-torrent': () => 'Skipped: the same torrent comes from another article',
  'in-library': ({ path }) => `Your library has or had it, as ${path}`,
  'episode-taken': ({ episode }) =>
    `Skipped: ${nameEpisode(episode)} ${isSeveral(episode) ? 'are' : 'is'} already taken`,
  'episode-under-way': ({ episode }) =>
    `Skipped: ${nameEpisode(episode)} ${isSeveral(episode) ? 'come' : 'comes'} from another release`,
  'rule-paused': ({ days }) => `Skipped: the rule pauses for ${plural(days, 'day')} after a match`,
  'already-read': () => 'Read, so Run Rules Now skips it',
  'few-seeders': ({ seeders, needed }) => `Waiting for ${plural(needed, 'seeder')}: it has ${seeders}`,
  'not-freeleech': ({ isStated }) =>
    `Waiting for freeleech: ${isStated ? 'it is not free now' : 'the feed does not say that it is free'}`,
  'daily-limit': ({ limit }) => `Waiting for its turn under the rule’s limit of ${limit} a day`,
  'weekly-budget': ({ feed, budget, size }) =>
    `Waiting for ${size === null ? 'room' : `${formatSize(size)} of room`} in the weekly budget of ${feed} (${writeSize(budget)})`,
  'over-whole-budget': ({ feed, budget, size }) =>
    `At ${formatSizeBeside(size, budget)} it is larger than the whole weekly budget of ${feed} (${writeSize(budget)})`,
  'awaiting-size': ({ feed }) => `Waiting to see how much of the weekly budget of ${feed} the release before it takes`,
  'other-preferred': ({ title }) => `Skipped: “${title}” is preferred`,
  'awaiting-better': ({ preference }) => `Waiting for a better release (“${preference}”)`,
  'awaiting-group': ({ group }) => `Waiting for ${group}’s release`,
  'awaiting-feeds': () => 'Waiting for the other feeds, which may have a better release',
  'repeat-elsewhere': ({ rule }) => `Skipped: it is a repeat to the earlier rule “${rule}”`,
  'episode-removed': ({ episode }) => `Skipped: you removed ${nameEpisode(episode)}, so only a later release is taken`,
  'set-aside': ({ why, addedAt, judgedAt }) =>
    `Tried ${formatMoment(addedAt, judgedAt)}: ${why === 'stalled' ? 'it got nowhere for six hours' : 'you asked for another'}`,
  'before-start': ({ start }) => `Skipped: you follow this show from ${namePlace(start)}`,
  'other-count': () => 'Skipped: it is counted another way than the episodes that you follow',
  'doubtful-name': ({ name, show }) => `Waiting for you to say whether “${name}” is “${show}”`,
  'doubtful-number': ({ number, numbering: { season, offset } }) =>
    `Waiting for you to say whether ${number} is season ${season}, episode ${number - offset}`,
  'will-upgrade': ({ from }) => `Will be added in place of the ${from ? `${from}p` : 'earlier'} release`,
  'will-fill-gaps': ({ gaps }) => `Will be added with only the missing files (${namePlaces(gaps)})`,
  'pack-not-needed': () => 'Skipped: a pack, and none of its episodes is missing',
  'pack-last-resort': () => 'A pack, which is taken if no single release fills the gap',
  'pack-needs-ticks': () => 'Skipped: a pack, and a watch folder cannot be given only the missing files',

  'rule-off': () => 'It matches, but the rule is switched off',
  'rule-problem': ({ message }) => message,
  'retry-by-hand': ({ cause }) => `Failed: ${describeReason(cause)}. Run Rules Now tries it again`,
  'before-rule': (add) => `It arrived before the rule was watching. ${describeByHand(add)}`,
  'auto-download-off': (add) => `Auto-download is off. ${describeByHand(add)}`,
  'found-by-search': () => 'It is what the rule wants. A result is added only if you download it',
  'wait-not-started': ({ cause }) => `${describeReason(cause)}, once the rule is run. Until then nothing holds it`,

  'no-longer-wanted': () => 'The rule no longer asks for it',
  'never-freeleech': () => 'It left the feed without becoming freeleech',
  'handled-elsewhere': ({ program }) => `Already downloaded or read in ${program}`,
  duplicate: (gain) => `The same torrent was already added${describeGain(gain)}`,
  fake: ({ path }) => `its main file, ${path}, is a program or shortcut, not a video`,
  'wrong-size': ({ cause }) => lowerFirst(describeReason(cause)),
  'pack-lacks': () => 'the pack has no file for the missing episodes',
  'marked-had': () => 'You said that you have this episode',
  'marked-skipped': () => 'You chose to skip this episode',
  'client-locked-out': ({ client }) => `${describeRefusedLogin(client)}. Edit or test the client to try again`,
  'no-such-client': ({ client }) => `There is no client named “${client}”`,
  error: ({ message }) => message,
  text: ({ text }) => text,
}

/** A reason as the user reads it. No reason is an empty string. */
export function describeReason<Code extends ReasonCode>(reason: Reason<Code> | null): string {
  return reason ? WORDS[reason.code](reason.params) : ''
}

/** A reason as the window and `--json` get it. */
export function showReason(reason: Reason): { reason: string; reasonCode: ReasonCode } {
  return { reason: describeReason(reason), reasonCode: reason.code }
}

/** A reason as the end of a log line, which has already said that the article was skipped. */
export function describeAsClause(reason: Reason): string {
  return lowerFirst(describeReason(reason).replace(/^Skipped: /, ''))
}

/** The reason to add a torrent, followed by where it would go. */
export function describeAdd(
  reason: Reason | null,
  { client, savePath }: Pick<Placement, 'client' | 'savePath'>,
): string {
  return `${describeReason(reason)}, to ${[client, savePath].filter(Boolean).join(': ')}`
}

export function describeRefusedLogin(client: string): string {
  return `${client} refused the user name or password`
}

function describeByHand(add: ParamsOf<'before-rule'>): string {
  return `The rule wants it, for ${[add.client, add.savePath].filter(Boolean).join(': ')}`
}

function describeGain({ metadata, trackers, webSeeds, whyNot }: ParamsOf<'duplicate'>): string {
  const taken = [
    ...(metadata ? ['the metadata'] : []),
    ...(trackers > 0 ? [plural(trackers, 'new tracker')] : []),
    ...(webSeeds > 0 ? [plural(webSeeds, 'new web seed')] : []),
  ]
  const took = taken.length > 0 ? `, and took ${new Intl.ListFormat('en-GB').format(taken)} from this one` : ''
  return whyNot ? `${took}. ${whyNot}` : took
}

function describeOtherEpisode({ season, numbers, half, bound }: ParamsOf<'other-episode'>): string {
  const [first, last] = [label(season, numbers[0] ?? 0), label(season, numbers.at(-1) ?? 0)]
  const subject = numbers.length > 1 ? `Episodes ${first}–${last} are` : `Episode ${first}${half ? '.5' : ''} is`
  return `${subject} ${bound ? describeBound(bound) : 'not in the episode filter'}`
}

function describeBound({ side, season, episode }: EpisodeBound): string {
  return side === 'before-season' ? `before season ${season}` : `${side} ${label(season, episode)}`
}

function label(season: number, episode: number): string {
  return `${season}x${String(episode).padStart(2, '0')}`
}

function isSeveral({ numbers, pack }: Episode): boolean {
  return numbers.length > 1 || pack.length > 1
}

function lowerFirst(text: string): string {
  return text.replace(/^./, (first) => first.toLowerCase())
}

function upperFirst(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase())
}
