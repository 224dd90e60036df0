import * as z from 'zod'
import { isWebLink } from '../util/magnet'
import type { Head } from './article'

export const MAX_PAGES = 50

const PAGE_RANGE = `must be a whole number from 1 to ${MAX_PAGES}`
const linkTexts = z.array(z.string().max(200)).max(50).default([])

/** How a feed's articles are fetched whole. The link texts and the limit hold on demand too. */
export const fullTextSettingsSchema = z.object({
  automatic: z.boolean().default(false),
  /** The texts of the links to follow. An empty list stands for the usual ones. */
  readMore: linkTexts,
  nextPage: linkTexts,
  maxPages: z.int(PAGE_RANGE).min(1, PAGE_RANGE).max(MAX_PAGES, PAGE_RANGE).default(10),
})
export type FullTextSettings = z.infer<typeof fullTextSettingsSchema>

/** Which articles that name no torrent have their link tried when a rule wants them. */
export const detailsPagesSchema = z.enum(['releases', 'always', 'never'])
export type DetailsPages = z.infer<typeof detailsPagesSchema>

export const fullTextSchema = z.object({
  /** Plain text. Null until a fetch has succeeded. */
  text: z.string().nullable(),
  pages: z.int(),
  /** Why there is no text, or why it ends early. */
  problem: z.string().nullable(),
  /** How many more refreshes will try again. */
  triesLeft: z.int(),
})
export type FullText = z.infer<typeof fullTextSchema>

/** The article's page. Null if its link is the download itself, which a site may count, or allow only once. */
export function pageLinkOf({ link, torrent }: Pick<Head, 'link' | 'torrent'>): string | null {
  return link && isWebLink(link) && link !== torrent?.url ? link : null
}
