import * as z from 'zod'
import type { LibraryEntry } from '../../model/library'
import { type RuleDraft, type RunSummary, ruleDraftSchema } from '../../model/rule'
import { numberingSchema, placeSchema } from '../../model/show'
import type { EpisodeDetails, ShowSearch, ShowView } from '../../model/show-view'
import type { TakeView } from '../../model/take'
import { takes } from '../contract'
import { count, id } from './inputs'

const names = z.array(z.string().trim().min(1, 'cannot be blank')).default([])

/** Shows and the library. */
export const showCalls = {
  /** With `latest`, each show has at most that many of its episodes. */
  'shows.list': takes({ followedOnly: z.boolean().default(false), latest: count.optional() })
    .gives<ShowView[]>()
    .forBrowsers(),
  /** How many shows need the user. It costs less than the list. */
  'shows.needingYou': takes({}).gives<{ count: number }>().forBrowsers(),
  'shows.get': takes({ id }).gives<ShowView>().forBrowsers(),
  'shows.episode': takes({ id, place: placeSchema }).gives<EpisodeDetails>().forBrowsers(),
  /** The rule that would follow a show. It has an id if one does already. */
  'shows.draft': takes({
    from: z.union([
      z.object({ articleId: id }),
      z.object({ name: z.string(), reading: ruleDraftSchema.pick({ feeds: true, folders: true }).optional() }),
    ]),
  })
    .gives<{
      id?: string
      rule: RuleDraft
      chosenId?: string
    }>()
    .forBrowsers(),
  /** Saves such a rule, and takes what is due of the stored articles. */
  'shows.follow': takes({ id: id.optional(), rule: ruleDraftSchema, chosenId: id.optional() })
    .gives<ShowView>()
    .forBrowsers(),
  /** Adding another show's name merges the two. A name or a season's numbering that is removed is not learnt again. */
  'shows.edit': takes({
    id,
    addNames: names,
    removeNames: names,
    addNumberings: z.array(numberingSchema).default([]),
    removeSeasons: z.array(count).default([]),
  })
    .gives<ShowView>()
    .forBrowsers(),
  'shows.unfollow': takes({ id }).gives<void>().forBrowsers(),
  /** `id` is a question's. */
  'shows.answer': takes({ id, yes: z.boolean() }).gives<void>().forBrowsers(),
  /** Looks for the missing episodes of one show, or of all that are followed, and takes what their rules want. */
  'shows.search': takes({ id: id.optional() }).gives<ShowSearch>().forBrowsers(),
  /** I have it, or Skip it. Null takes either back. */
  'shows.mark': takes({ id, place: placeSchema, as: z.enum(['had', 'skipped']).nullable() })
    .gives<ShowView>()
    .forBrowsers(),
  /** Try another. */
  'shows.replace': takes({ id, place: placeSchema }).gives<ShowSearch>().forBrowsers(),
  /** Take this, to where the show's rule would send it. */
  'shows.take': takes({ id, articleId: id }).gives<TakeView>().forBrowsers(),

  'library.list': takes({ infoHash: z.string().optional(), unplacedOnly: z.boolean().default(false) })
    .gives<LibraryEntry[]>()
    .forBrowsers(),
  /** Tries again whatever waits or was left out. */
  'library.retry': takes({}).gives<void>().forBrowsers(),
  /** Resolves once what has just finished is sorted. */
  'library.settled': takes({}).gives<void>().forBrowsers(),
  /** The path that a release would get under this rule. Null without a library, or if the title names no episode. */
  'library.example': takes({ rule: ruleDraftSchema, title: z.string().max(1000) })
    .gives<string | null>()
    .forBrowsers(),
  /** Tells the media server to rescan now. */
  'library.rescan': takes({}).gives<void>().forBrowsers(),
  /** What becomes of the `openEpisode` of a removed transfer. */
  'shows.afterRemoval': takes({ takeId: id, choice: z.enum(['another', 'skip']) })
    .gives<RunSummary>()
    .forBrowsers(),
}
