import type { Enclosure } from '../../../shared/model/article'

/** An item as its format gives it, before its date and torrent are worked out. */
export interface Entry {
  guid: string
  title: string
  link: string | null
  /** In order of preference. */
  dates: string[]
  categories: string[]
  html: string
  summary?: string
  author?: string
  enclosures: Enclosure[]
  /** Extension elements by lower-case local name: where hashes, sizes and seeders are found. */
  fields: Map<string, string>
  /** For a Torznab item: the attributes that may repeat, and whether its tracker is public or private. */
  indexer?: { categories: string[]; tags: string[]; type: string }
}
