import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { RuleDraft } from '../../shared/model/rule'
import type { Follow } from '../../shared/model/show'
import type { ShowView } from '../../shared/model/show-view'
import { namePlace } from '../../shared/rules/shows/place'
import { DAY } from '../../shared/util/units'
import { type Core, itemOf } from './core'
import type { FeedItem } from './feed-xml'

export function posted(title: string, daysAgo = 0): FeedItem {
  return { ...itemOf(title), date: new Date(Date.now() - daysAgo * DAY) }
}

/** Makes a watch folder the default client, so that whatever is added is had at once. */
export async function sendToWatchFolder({ call, profile }: Core): Promise<void> {
  const url = join(profile.dir, 'watch')
  await mkdir(url)
  await call('clients.add', { client: { name: 'watch', type: 'folder', url } })
  await call('settings.set', { changes: { defaultClient: 'watch' } })
}

/** Follows the article with this title, or else the show of this name. */
export async function follow(
  core: Core,
  title: string,
  changes: Partial<Follow> = {},
  more: Partial<RuleDraft> = {},
): Promise<ShowView> {
  const article = (await core.call('articles.list', {})).find((one) => one.title === title)
  const draft = await core.call('shows.draft', { from: article ? { articleId: article.id } : { name: title } })
  const rule = { ...draft.rule, ...more, follow: { ...draft.rule.follow, ...changes } }
  const { id } = await core.call('shows.follow', { ...draft, rule })
  await core.call('rules.settled', {})
  return core.call('shows.get', { id })
}

/** The first show's episodes, as "1x02 have". */
export async function statesOf({ call }: Core): Promise<string[]> {
  const [show] = await call('shows.list', {})
  return show?.episodes.map((episode) => `${namePlace(episode)} ${episode.state}`) ?? []
}
