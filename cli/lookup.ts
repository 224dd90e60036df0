import type { ArticleView } from '../shared/model/article-view'
import type { FeedView } from '../shared/model/feed'
import { type FolderView, spellAsKnown } from '../shared/model/feed-folder'
import type { RuleView } from '../shared/model/rule'
import type { TransferView } from '../shared/model/transfer'
import { WeirError } from '../shared/util/errors'
import type { Session } from './session'

const ARTICLE_ID = /^[a-f\d]+-[a-f\d]{12}$/
const asFilter = (title: string): string => title.replace(/["|()]/g, ' ')

interface Named<Thing> {
  id(thing: Thing): string
  name(thing: Thing): string
}

/** The one thing that an id, a name or the start of an id stands for. */
export function pickOne<Thing>(kind: string, typed: string, things: Thing[], { id, name }: Named<Thing>): Thing {
  const lower = typed.toLowerCase()
  const tests = [
    (thing: Thing): boolean => id(thing) === lower,
    (thing: Thing): boolean => name(thing) === typed,
    (thing: Thing): boolean => name(thing).toLowerCase() === lower,
    (thing: Thing): boolean => typed.length >= 6 && id(thing).startsWith(lower),
  ]
  for (const test of tests) {
    const found = things.filter(test)
    if (found.length > 1)
      throw new WeirError(`More than one ${kind} is “${typed}”. Use an id: ${found.slice(0, 10).map(id).join(', ')}`)
    if (found[0]) return found[0]
  }
  throw new WeirError(`There is no ${kind} “${typed}”`)
}

const byIdOrName: Named<{ id: string; name: string }> = { id: ({ id }) => id, name: ({ name }) => name }

export async function findFeed(session: Pick<Session, 'call'>, typed: string): Promise<FeedView> {
  return (await findFeeds(session, [typed]))[0] as FeedView
}

/** The named feeds, each once however often it is named. Throws if any name finds none. */
export async function findFeeds({ call }: Pick<Session, 'call'>, typed: string[]): Promise<FeedView[]> {
  const feeds = await call('feeds.list', {})
  const exact = new Map(feeds.flatMap((feed) => [[feed.id, feed] as const, [feed.url, feed] as const]))
  return [...new Set(typed.map((one) => exact.get(one) ?? pickOne<FeedView>('feed', one, feeds, byIdOrName)))]
}

/** The path of a folder that need not exist yet, in the letter case of one that does. */
export async function folderPath({ call }: Pick<Session, 'call'>, typed: string): Promise<string> {
  return spellAsKnown(
    typed,
    (await call('folders.list', {})).map(({ path }) => path),
  )
}

export async function findFolder(session: Pick<Session, 'call'>, typed: string): Promise<FolderView> {
  const wanted = await folderPath(session, typed)
  const folder = (await session.call('folders.list', {})).find(({ path }) => path === wanted)
  if (!folder) throw new WeirError(`There is no folder “${typed}”`)
  return folder
}

export async function findRule({ call }: Pick<Session, 'call'>, typed: string): Promise<RuleView> {
  return pickOne<RuleView>('rule', typed, await call('rules.list', {}), byIdOrName)
}

/** The named rules, each once however often it is named. Throws if any name finds none. */
export async function findRules({ call }: Pick<Session, 'call'>, typed: string[]): Promise<RuleView[]> {
  const rules = await call('rules.list', {})
  return [...new Set(typed.map((one) => pickOne<RuleView>('rule', one, rules, byIdOrName)))]
}

const byHashOrName: Named<TransferView> = { id: ({ infoHash }) => infoHash, name: ({ name }) => name }

export async function findTransfer({ call }: Session, typed: string): Promise<TransferView> {
  return pickOne('transfer', typed, await call('transfers.list', {}), byHashOrName)
}

/** The named transfers, each once however often it is named. Throws if any name finds none. */
export async function findTransfers({ call }: Session, typed: string[]): Promise<TransferView[]> {
  const transfers = await call('transfers.list', {})
  return [...new Set(typed.map((one) => pickOne('transfer', one, transfers, byHashOrName)))]
}

/** Finds an article by its id, by its whole title, or by words that only one title has, in the last search too. */
export async function findArticle({ call }: Session, typed: string): Promise<ArticleView> {
  if (ARTICLE_ID.test(typed)) return call('articles.get', { id: typed })
  const list = (search: string | null): Promise<ArticleView[]> =>
    call('articles.list', { query: { filter: asFilter(typed), search }, limit: 500 })
  const stored = await list(null)
  const found = stored.length > 0 ? stored : await list('')
  const exact = found.filter(({ title }) => title.toLowerCase() === typed.toLowerCase())
  return pickOne('article', typed, exact.length > 0 ? exact : found, { id: ({ id }) => id, name: () => typed })
}

/** The article with this id or whole title, if there is one. Of several with one title, any will do. */
export async function findExactArticle({ call }: Session, typed: string): Promise<ArticleView | undefined> {
  if (ARTICLE_ID.test(typed)) return call('articles.get', { id: typed })
  for (const search of [null, '']) {
    const found = await call('articles.list', { query: { filter: asFilter(typed), search }, limit: 500 })
    const exact = found.find(({ title }) => title.toLowerCase() === typed.trim().toLowerCase())
    if (exact) return exact
  }
  return undefined
}
