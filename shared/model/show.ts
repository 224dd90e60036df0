import * as z from 'zod'

/** One episode of a show: a season and a number, or an air date. */
export const placeSchema = z.object({
  season: z.number().nullable().default(null),
  number: z.number().nullable().default(null),
  date: z.string().nullable().default(null),
})
export type Place = z.infer<typeof placeSchema>

/** One way of counting a show's episodes, and what it means: a title's 17 is season 2, episode 5. */
export const numberingSchema = z.object({
  /** The season that such titles name, or null if they name none. */
  written: z.int().nullable().default(null),
  season: z.int().min(0),
  /** How much higher such titles count. It is below 0 for a season's later part that starts again at 1. */
  offset: z.int(),
  /** It holds only for titles that name this part of the season, as "cour 2". */
  part: z.string().optional(),
  /** Null holds for every group. */
  group: z.string().nullable().default(null),
  /** It holds for what was posted from then on. A group that starts again at 1 used those numbers before, too. */
  since: z.number().default(0),
})
export type Numbering = z.infer<typeof numberingSchema>

/** What Weir has learnt, or been told, about a show. Which episodes are had is in the history alone. */
export const showSchema = z.object({
  /** The first is the one that is shown. */
  names: z.array(z.string()).min(1),
  /** Names that the user has said are another show's. */
  notNamed: z.array(z.string()).default([]),
  numberings: z.array(numberingSchema).default([]),
  /** Seasons that the user has said no other count stands for. */
  unlinkedSeasons: z.array(z.int()).default([]),
})
export type Show = z.infer<typeof showSchema>

/** The first episode to take, as its title counts it, so that it moves along when a numbering is learnt. */
const startSchema = placeSchema.extend({
  group: z.string().nullable().default(null),
  part: z.string().nullish(),
  postedAt: z.number().nullable().default(null),
})

const resolution = z.int().positive()

/** What makes a rule follow its show. */
export const followSchema = z.object({
  /** Tells a remake from the original. */
  year: z.int().nullable().default(null),
  /** `next` starts with whatever comes first. */
  from: z.union([z.enum(['all', 'next']), startSchema]).default('next'),
  /** Best first; the others are fallbacks. None is any. */
  resolutions: z.array(resolution).max(10).default([]),
  /** A fallback is replaced by better releases until one has this resolution. */
  upgradeUntil: resolution.nullable().default(null),
  /** Another group's release waits for this one's. Blank is none. */
  group: z.string().trim().default(''),
  /** The language of the sound, or blank for the original. */
  dub: z.string().trim().toLowerCase().default(''),
  isMultiAudio: z.boolean().default(false),
  /** The language of the subtitles. Blank is English or none named. */
  subtitles: z.string().trim().toLowerCase().default(''),
  /** Also takes specials, OVAs and half episodes. */
  withSpecials: z.boolean().default(false),
  /** When the following began. Whatever was taken of the show before then counts as had. */
  since: z.number().default(0),
})
export type Follow = z.infer<typeof followSchema>

export const FOLLOW_WAIT_HOURS = 6
