import { create } from 'zustand'
import type { ArticleQuery } from '../../shared/model/article'
import type { ArticlePage, ArticleRow, RowGroup } from '../../shared/model/article-view'
import { call, onChange } from '../app/bridge'
import { coalesce, paced } from '../app/live'
import { focusInView, returnToList, showPane } from '../app/navigation'
import { attempt } from '../app/toasts'
import { findFeed, useFeeds } from '../feeds/feeds-store'
import { useSettings } from '../settings/settings-store'
import type { Choice } from '../ui/selection'
import { type Chosen, choose, NOTHING_CHOSEN, rangeOf, successorOf } from '../ui/selection'

/** Rows fetched beyond each end of the view. */
const MARGIN = 60

type Question = Pick<ArticleQuery, 'feedId' | 'folder' | 'search' | 'filter' | 'unreadOnly'>

interface State extends Question, Pick<ArticleQuery, 'keep' | 'opened'> {
  page: ArticlePage | null
  chosen: Chosen
  cursor: number
  scroll?: { by: number | 'top' }
}

export const useArticles = create<State>(() => ({
  feedId: null,
  folder: null,
  search: null,
  filter: '',
  unreadOnly: false,
  keep: [],
  opened: [],
  page: null,
  chosen: NOTHING_CHOSEN,
  cursor: -1,
}))

let inView = { first: 0, last: 0 }
/** The list that `page` was cut from. */
let listed = ''
let choices = 0

function currentQuery(): ArticleQuery {
  const { feedId, folder, search, filter, unreadOnly, keep, opened } = useArticles.getState()
  const { sort = 'date', descending = true, groupEpisodes: grouped = false } = useSettings.getState().layout ?? {}
  const arrangement = { keep, sort, descending, grouped, opened }
  // A site may find an article by words that its title lacks, so results are not filtered again.
  if (search !== null) return { feedId: null, folder: null, search, filter: '', unreadOnly: false, ...arrangement }
  return { feedId, folder, search, filter, unreadOnly, ...arrangement }
}

const listOf = (query: ArticleQuery): string => JSON.stringify({ ...query, keep: null, opened: null })

export function articleAt(index: number): ArticleRow | undefined {
  const { page } = useArticles.getState()
  return page?.rows[index - page.offset]
}

const reload = coalesce(async () => {
  const query = currentQuery()
  const isSameList = listOf(query) === listed
  const first = isSameList ? inView.first : 0
  // Once scrolled, the top row stays the top row whatever arrives above it.
  const top = first > 0 ? articleAt(first) : undefined
  const { cursorId } = useArticles.getState().chosen
  const page = await call('articles.page', {
    query,
    offset: Math.max(first - MARGIN, 0),
    limit: inView.last - inView.first + 2 * MARGIN,
    anchor: top && { id: top.id, index: first },
    cursor: cursorId ?? undefined,
  })
  if (listOf(currentQuery()) !== listOf(query)) return
  listed = listOf(query)
  const shift = isSameList ? page.shift : -inView.first
  inView = { first: inView.first + shift, last: inView.last + shift }
  useArticles.setState(({ chosen, cursor, scroll }) => ({
    page,
    cursor: chosen.cursorId === cursorId ? page.cursorIndex : cursor + shift,
    scroll: !isSameList ? { by: 'top' } : shift === 0 ? scroll : { by: shift },
  }))
})

export function onScrolled(first: number, last: number): void {
  inView = { first, last }
  const total = useArticles.getState().page?.total ?? 0
  if (!articleAt(Math.max(first - MARGIN / 2, 0)) || !articleAt(Math.min(last + MARGIN / 2, total - 1))) void reload()
}

/** Asking for any other list leaves a search's results. */
export function showArticles(asked: Partial<Question>): void {
  const changes = { search: null, ...('feedId' in asked && { folder: null }), ...asked }
  const before = useArticles.getState()
  if (Object.entries(changes).every(([key, value]) => before[key as keyof Question] === value)) return
  useArticles.setState({ ...changes, keep: [], opened: [], chosen: NOTHING_CHOSEN, cursor: -1 })
  void reload()
}

/** Keeps these rows listed under Unread only, so that they do not vanish when they are marked read. */
function keepListed(ids: string[]): void {
  useArticles.setState(({ unreadOnly, keep }) => ({ keep: unreadOnly ? [...new Set([...keep, ...ids])] : keep }))
}

/** Shows the mark without waiting for the list to be reloaded. */
function showMarked(ids: string[], read: boolean): void {
  const marked = new Set(ids)
  useArticles.setState(({ page }) => ({
    page: page && { ...page, rows: page.rows.map((row) => (marked.has(row.id) ? { ...row, read } : row)) },
  }))
}

/** The articles that these rows stand for. */
export async function behind(ids: string[]): Promise<string[]> {
  const query = currentQuery()
  return query.grouped ? call('articles.behind', { query, ids }) : ids
}

export function setOpen({ key }: RowGroup, isOpen: boolean): void {
  useArticles.setState(({ opened }) => ({
    opened: [...opened.filter((other) => other !== key), ...(isOpen ? [key] : [])],
  }))
  void reload()
}

function markRead(ids: string[], isByChoosing = false): Promise<void> {
  keepListed(ids)
  showMarked(ids, true)
  return call('articles.mark', { ids, read: true, isByChoosing })
}

/** Core decides between read and unread, since the window holds only the rows near the view. */
export async function toggleRead(rowIds: string[]): Promise<void> {
  const ids = await behind(rowIds)
  keepListed(ids)
  showMarked(ids, (await call('articles.toggleRead', { ids })).read)
}

export async function markListedRead(): Promise<void> {
  const to = (useArticles.getState().page?.total ?? 0) - 1
  if (to >= 0) await markRead(await behind(await call('articles.ids', { query: currentQuery(), from: 0, to })))
}

/** The articles that a row at hand stands for. */
export function idsOf(row: ArticleRow | undefined): string[] | undefined {
  return row && (row.group && !row.group.isOpen ? row.group.ids : [row.id])
}

/** Choosing one article marks it read. Choosing several, or one for its menu, does not, so that M can act on them. */
export async function chooseArticle(index: number, how: Choice, isForMenu = false): Promise<void> {
  const { chosen, cursor, page } = useArticles.getState()
  const [from, to] = rangeOf(chosen, cursor, index, how, page?.total ?? 0)
  const choice = ++choices
  const isAtHand = page && articleAt(from) && articleAt(to)
  const ids = isAtHand
    ? page.rows.slice(from - page.offset, to - page.offset + 1).map(({ id }) => id)
    : await call('articles.ids', { query: currentQuery(), from, to })
  if (choice !== choices) return
  // A closed group looks chosen through any of its releases, so Ctrl-click takes all of them out.
  const within = how === 'toggle' ? (idsOf(articleAt(index)) ?? []).filter((id) => chosen.ids.has(id)) : []
  const next = choose(chosen, index, how, from, ids)
  const left = within.length > 0 ? new Set([...chosen.ids].filter((id) => !within.includes(id))) : next.ids
  useArticles.setState({ chosen: { ...next, ids: left }, cursor: index })
  if (how === 'only' && !isForMenu) await markRead(idsOf(articleAt(index)) ?? (await behind(ids)), true)
}

/** Moves the focus from the feeds or the filter box into the list of articles. */
export function enterArticles(): void {
  attempt(
    reload().then(() => {
      const { cursor, page } = useArticles.getState()
      showPane('rss', 1)
      focusInView('[role=grid]')
      return cursor < 0 && page?.total ? chooseArticle(inView.first, 'only') : undefined
    }),
  )
}

onChange(['articles'], paced(reload))
useSettings.subscribe(() => listOf(currentQuery()) !== listed && reload())
useFeeds.subscribe((_, before) => {
  const { feedId } = useArticles.getState()
  if (feedId === null || findFeed(feedId)) return
  returnToList('rss')
  const ids = before?.map(({ id }) => id) ?? []
  showArticles({ feedId: successorOf(feedId, ids, (id) => findFeed(id) !== undefined) })
})
