import * as z from 'zod'
import { episodeSchema } from './rule'
import { numberingSchema, placeSchema } from './show'

interface Caused {
  cause: Reason | null
}
interface CausedAdd extends Caused {
  client: string | null
  savePath: string | null
}

const none = z.object({})
const cause: z.ZodType<Caused> = z.object({ cause: z.lazy(() => reasonSchema.nullable()) })
const add: z.ZodType<CausedAdd> = cause.and(
  z.object({ client: z.string().nullable(), savePath: z.string().nullable() }),
)
const size = z.object({ size: z.number(), limit: z.number() })
/** The labels of a rule's terms, each in its quotation marks. */
const terms = z.object({ terms: z.array(z.string()) })

/** Where an episode lies beside the one span of an episode filter. */
const boundSchema = z.object({
  side: z.enum(['not', 'before', 'after', 'before-season']),
  season: z.number(),
  episode: z.number(),
})
export type EpisodeBound = z.infer<typeof boundSchema>

/** Each code's params. The history stores both and `--json` prints the code, so a change needs a migration. */
const PARAMS = {
  // An article does not meet a rule's conditions.
  'other-feed': none,
  'lacks-words': terms,
  'has-unwanted-words': terms,
  'lacks-pattern': none,
  'has-unwanted-pattern': none,
  'runaway-pattern': none,
  'excluded-everywhere': cause,
  'season-pack': none,
  'dated-episode': none,
  'no-episode': none,
  'other-episode': z.object({
    season: z.number(),
    numbers: z.array(z.number()),
    half: z.boolean(),
    bound: boundSchema.nullable(),
  }),
  'too-old': z.object({ days: z.number() }),
  'too-small': size,
  'too-large': size,
  'other-category': z.object({ categories: z.string() }),
  'other-description': cause,
  'cinema-recording': none,
  'other-show': z.object({ show: z.string() }),
  'other-year': z.object({ year: z.number().nullable() }),
  'not-regular': z.object({ kind: z.string() }),
  'other-resolution': z.object({ resolution: z.number().nullable(), wanted: z.array(z.number()) }),
  'other-sound': z.object({ dub: z.string().nullable(), isMultiAudio: z.boolean() }),
  'other-subtitles': z.object({ languages: z.array(z.string()) }),

  // The planner decides about an article that meets them.
  'will-add': none,
  'will-try-link': none,
  'will-retry': none,
  'will-complete-magnet': none,
  'will-notify': none,
  'already-added': z.object({
    delivery: z.enum(['unfinished', 'finished', 'removed', 'handed-over']),
    addedAt: z.number(),
    judgedAt: z.number(),
  }),
  'already-notified': none,
  'being-added': none,
  'earlier-rule': z.object({ rule: z.string() }),
  'refused-before': cause,
  'failed-before': cause,
  'no-torrent': none,
  'same-torrent': none,
  'episode-taken': z.object({ episode: episodeSchema }),
  'in-library': z.object({ path: z.string() }),
  'episode-under-way': z.object({ episode: episodeSchema }),
  'rule-paused': z.object({ days: z.number() }),
  'already-read': none,
  'few-seeders': z.object({ seeders: z.number(), needed: z.number() }),
  /** `isStated` is false where the feed does not say. */
  'not-freeleech': z.object({ isStated: z.boolean() }),
  'daily-limit': z.object({ limit: z.number() }),
  'weekly-budget': z.object({ feed: z.string(), budget: z.number(), size: z.number().nullable() }),
  'over-whole-budget': z.object({ feed: z.string(), budget: z.number(), size: z.number() }),
  'awaiting-size': z.object({ feed: z.string() }),
  'other-preferred': z.object({ title: z.string() }),
  'awaiting-better': z.object({ preference: z.string() }),
  'awaiting-group': z.object({ group: z.string() }),
  'awaiting-feeds': none,
  'repeat-elsewhere': z.object({ rule: z.string() }),
  'episode-removed': z.object({ episode: episodeSchema }),
  'set-aside': z.object({ why: z.enum(['stalled', 'replaced']), addedAt: z.number(), judgedAt: z.number() }),
  'before-start': z.object({ start: placeSchema }),
  'other-count': none,
  'doubtful-name': z.object({ name: z.string(), show: z.string() }),
  /** With the numbering, `number` would be another episode than it seems. */
  'doubtful-number': z.object({
    show: z.string(),
    number: z.number(),
    numbering: numberingSchema,
    group: z.string().nullable(),
  }),
  'will-upgrade': z.object({ from: z.number().nullable() }),
  'will-fill-gaps': z.object({ gaps: z.array(placeSchema) }),
  'pack-not-needed': none,
  'pack-last-resort': none,
  'pack-needs-ticks': none,

  // Why? tells what kept a rule from acting.
  'rule-off': none,
  'rule-problem': z.object({ message: z.string() }),
  'retry-by-hand': cause,
  'before-rule': add,
  'auto-download-off': add,
  'found-by-search': none,
  'wait-not-started': cause,

  // A take ends without adding its torrent.
  'no-longer-wanted': none,
  'never-freeleech': none,
  'handled-elsewhere': z.object({ program: z.string() }),
  duplicate: z.object({
    metadata: z.boolean(),
    trackers: z.number(),
    webSeeds: z.number(),
    whyNot: z.string().nullable(),
  }),
  fake: z.object({ path: z.string() }),
  'wrong-size': cause,
  'pack-lacks': none,
  'marked-had': none,
  'marked-skipped': none,
  'client-locked-out': z.object({ client: z.string() }),
  'no-such-client': z.object({ client: z.string() }),
  /** Any other failure. */
  error: z.object({ message: z.string() }),
  /** A sentence that an older history stored. */
  text: z.object({ text: z.string() }),
}

export type ReasonCode = keyof typeof PARAMS
export type ParamsOf<Code extends ReasonCode> = z.infer<(typeof PARAMS)[Code]>

/** Why a rule or a take did what it did. `describeReason` puts it into words. */
export type Reason<Code extends ReasonCode = ReasonCode> = { [C in Code]: { code: C; params: ParamsOf<C> } }[Code]

export const reasonSchema: z.ZodType<Reason> = z.custom<Reason>((value) => {
  const { code, params } = Object(value)
  return Object.hasOwn(PARAMS, code) && PARAMS[code as ReasonCode].safeParse(params).success
})

type BareCode = { [Code in ReasonCode]: Record<string, never> extends ParamsOf<Code> ? Code : never }[ReasonCode]

export function because(code: BareCode): Reason
export function because<Code extends ReasonCode>(code: Code, params: ParamsOf<Code>): Reason
export function because(code: ReasonCode, params: object = {}): Reason {
  return { code, params } as Reason
}

const LIMITS: ReasonCode[] = ['not-freeleech', 'daily-limit', 'weekly-budget', 'over-whole-budget', 'awaiting-size']

/** Whether the release is wanted, and only a limit holds it back. */
export function isLimit(reason: Reason | null): boolean {
  return reason !== null && LIMITS.includes(reason.code)
}
