import type { Article } from '../../shared/model/article'
import { addTo } from '../../shared/util/collections'
import { type EpisodeKeys, TITLES_AT_ONCE } from './episode-keys'
import type { Interleaved } from './interleaved'

/** One row of a list. In a grouped list it may be a closed group, or one release of an open one. */
export interface Line {
  article: Article
  group?: { key: string; releases: Article[]; isOpen: boolean }
}

export interface Lines {
  readonly length: number
  slice(from: number, to: number): Line[]
  /** Makes that slice quick, where it would otherwise load many feeds at once. */
  load?(from: number, to: number): Promise<void>
  indexOf(article: Article): number
  /** The articles that the row of this one stands for. */
  behind(article: Article): Article[]
}

export function plainLines(list: Interleaved): Lines {
  return {
    length: list.length,
    slice: (from, to) => list.slice(from, to).map((article) => ({ article })),
    load: (from, to) => list.load(from, to),
    indexOf: (article) => list.indexOf(article),
    behind: (article) => [article],
  }
}

/** A list in which the releases of one episode stand together, where the first of them was. */
export class EpisodeGroups {
  readonly #list: Interleaved
  readonly #keys: EpisodeKeys
  /** For each key, its releases' places in the list, in the list's order. */
  readonly #places = new Map<string, number[]>()
  /** The list without any release but the first of its episode. */
  readonly #firsts: Interleaved
  readonly #articles: Article[]

  constructor(list: Interleaved, keys: EpisodeKeys) {
    this.#list = list
    this.#keys = keys
    this.#articles = list.unordered()
    keys.trim(list.length)
    // The top of a long list is grouped at once. The rest stays single until its titles have been read.
    const unread = this.#articles.filter(({ title }) => keys.find(title) === undefined)
    const isLong = unread.length > TITLES_AT_ONCE
    for (const { title } of isLong ? list.slice(0, TITLES_AT_ONCE) : unread) keys.read(title)
    if (isLong) void keys.readLater(unread.map(({ title }) => title))

    for (const [place, { title }] of this.#articles.entries()) {
      const key = keys.find(title)
      if (key) addTo(this.#places, key, place)
    }
    const compare = list.orderOfPlaces()
    const isLater = new Uint8Array(list.length)
    for (const [key, places] of this.#places) {
      if (places.length === 1) this.#places.delete(key)
      else for (const place of places.sort(compare).slice(1)) isLater[place] = 1
    }
    this.#firsts = list.only((place) => !isLater[place])
  }

  /** The rows, with a row for each release of the groups whose keys are `opened`. */
  lines(opened: string[]): Lines {
    const openKeys = new Set(opened)
    const open = [...openKeys]
      .map((key) => this.#releasesOf(key))
      .flatMap((releases) => (releases[0] ? { at: this.#firsts.indexOf(releases[0]), extra: releases.length - 1 } : []))
      .sort((a, b) => a.at - b.at)
    const rowOf = (index: number): number => open.reduce((row, { at, extra }) => row + (at < index ? extra : 0), index)
    const groupOf = (article: Article): Line['group'] => {
      const key = this.#keys.find(article.title) ?? ''
      const releases = this.#releasesOf(key)
      return releases.includes(article) ? { key, releases, isOpen: openKeys.has(key) } : undefined
    }
    return {
      length: rowOf(this.#firsts.length),
      slice: (from, to) => {
        const start = open.reduce((index, { at, extra }) => (index > at ? Math.max(index - extra, at) : index), from)
        const lines = this.#firsts.slice(start, start + to - from).flatMap((first) => {
          const group = groupOf(first)
          return (group?.isOpen ? group.releases : [first]).map((article) => ({ article, group }))
        })
        return lines.slice(from - rowOf(start), to - rowOf(start))
      },
      indexOf: (article) => {
        const group = groupOf(article)
        const index = this.#firsts.indexOf(group?.releases[0] ?? article)
        return index < 0 ? -1 : rowOf(index) + (group?.isOpen ? group.releases.indexOf(article) : 0)
      },
      behind(article): Article[] {
        const group = groupOf(article)
        return group && !group.isOpen ? group.releases : [article]
      },
    }
  }

  isOf(list: Interleaved): boolean {
    return this.#list.isSameAs(list)
  }

  #releasesOf(key: string): Article[] {
    return (this.#places.get(key) ?? []).map((place) => this.#articles[place] as Article)
  }
}
