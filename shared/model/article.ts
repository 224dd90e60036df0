import * as z from 'zod'
import type { Release } from '../release/release'
import { folderSchema } from './feed-folder'
import { type Duty, dutySchema } from './seeding-duty'

export const MAX_ARTICLES_PER_FEED = 500

const torrentRefSchema = z.object({
  /** What would be added: the .torrent link if there is one, else a magnet. */
  url: z.string(),
  infoHash: z.string().nullable(),
})
export type TorrentRef = z.infer<typeof torrentRefSchema>

/** The fields by which an item is recognised. Times are milliseconds since 1970. */
const identitySchema = z.object({
  guid: z.string(),
  title: z.string(),
  link: z.string().nullable(),
  published: z.number().nullable(),
  torrent: torrentRefSchema.nullable(),
  /** Of the payload, in bytes. A listing often gives it although only a details page has the torrent. */
  size: z.number().nullable(),
})

/** What lists and rules need of an item. */
export const headSchema = identitySchema.extend({
  seeders: z.number().nullable(),
  categories: z.array(z.string()),
  /** Downloading it does not count against the user's ratio. Absent when the feed does not say. */
  freeleech: z.boolean().optional(),
  /** It comes from a tracker for members. Absent when the feed does not say. */
  isPrivate: z.boolean().optional(),
  /** No torrent is named, but the link may turn out to be one. */
  linkMayBeTorrent: z.boolean().optional(),
  /** The seeding that the feed asks for. */
  duty: dutySchema.optional(),
  /** In a filtered feed, the source that it came from. */
  via: z.string().optional(),
  /** The fields as they were before a pipe filter rewrote them, by which the item is recognised. */
  unfiltered: identitySchema.optional(),
})
export type Head = z.infer<typeof headSchema>

/** The rest of an item, which stays on disk until it is shown or published. */
export const bodySchema = z.object({
  html: z.string(),
  /** Present when the feed gives a summary beside the full content. */
  summary: z.string().optional(),
  author: z.string().optional(),
  /** Present when the feed gives one beside a .torrent link. */
  magnet: z.string().optional(),
  enclosures: z.array(z.object({ url: z.string(), type: z.string(), length: z.number().nullable() })).optional(),
})
export type Body = z.infer<typeof bodySchema>
export type Enclosure = NonNullable<Body['enclosures']>[number]

/** What every source yields. */
export interface Item extends Head {
  body: Body
  /** False for what was there before Weir looked. It is stored, but the rules are not asked about it. */
  isNews?: boolean
  /** A digest of the item's markup in its feed. While that stays the same, the item is not parsed again. */
  markup?: string
}

export const articleSchema = headSchema.extend({
  id: z.string(),
  /** The date to sort by: the published date where that is believable. */
  date: z.number(),
  read: z.boolean(),
  /** It replaced an earlier torrent under the same guid. */
  updated: z.boolean().optional(),
  /** The article was not news when it came, so it is not news to a filtered feed either. */
  backlog: z.boolean().optional(),
  /** As in an item. */
  markup: z.string().optional(),
})
export type Article = z.infer<typeof articleSchema>

/** An article's id starts with its feed's. */
export function feedIdOf(articleId: string): string {
  return articleId.slice(0, articleId.indexOf('-'))
}

/** The link that a take would try, if any. */
export function torrentLinkOf(head: Head): string | null {
  return head.torrent?.url ?? (head.linkMayBeTorrent ? head.link : null)
}

/** An item as `weir inspect` prints it. */
export interface ItemView extends Pick<Head, 'guid' | 'title' | 'link' | 'categories' | 'size' | 'seeders'> {
  /** It repeats the size and seeders, since scripts read them here. */
  torrent: (TorrentRef & Pick<Head, 'size' | 'seeders'>) | null
  freeleech: boolean | null
  private: boolean | null
  published: string | null
  text: string
  release: Release
  duty: Duty | null
}

export const sortKeySchema = z.enum(['title', 'size', 'seeders', 'date', 'feed'])
export type SortKey = z.infer<typeof sortKeySchema>

export const articleQuerySchema = z.object({
  feedId: z.string().nullable().default(null),
  /** Only the feeds in this folder, and in those inside it. */
  folder: folderSchema.nullable().default(null),
  /** The words of a search, whose results are then listed in place of the stored articles. Blank is the last search. */
  search: z.string().trim().nullable().default(null),
  filter: z.string().default(''),
  unreadOnly: z.boolean().default(false),
  /** Articles to list although they are read, so that a row does not vanish when it is chosen. */
  keep: z.array(z.string()).default([]),
  /** The window's list has one row for the releases of an episode, unless its group's key is among `opened`. */
  grouped: z.boolean().default(false),
  opened: z.array(z.string()).default([]),
  sort: sortKeySchema.default('date'),
  descending: z.boolean().default(true),
})
export type ArticleQuery = z.infer<typeof articleQuerySchema>
