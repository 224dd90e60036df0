import type { Weir } from '../../core/app/weir'

/** Everything that a user could miss in a profile, as the contract gives it. `order` has the ids of its articles. */
export async function readBack(call: Weir['call'], order: string[] = []): Promise<Record<string, unknown>> {
  const [feeds, rules, transfers] = await Promise.all([
    call('feeds.list', {}),
    call('rules.list', {}),
    call('transfers.list', {}),
  ])
  // The list of all feeds would leave out the copies in filtered feeds.
  const lists = await Promise.all(feeds.map(({ id }) => call('articles.list', { query: { feedId: id } })))
  const articles = lists.flat().sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id))
  return {
    settings: await call('settings.get', {}),
    clients: await call('clients.list', {}),
    feeds,
    feedDrafts: await Promise.all(feeds.map(({ id }) => call('feeds.draft', { id }))),
    articles,
    fullTexts: await Promise.all(articles.map(({ id }) => call('fullText.get', { id }))),
    collecting: await call('collect.status', {}),
    rules,
    episodes: await Promise.all(rules.map(({ id }) => call('rules.episodes', { id }))),
    history: await call('history.page', {}),
    transfers,
    files: await Promise.all(
      transfers.map(async ({ infoHash }) => (await call('transfers.details', { infoHash })).files),
    ),
    latestHistory: await call('history.page', { limit: 10 }),
    oldestHistory: await call('history.page', { offset: 1000 }),
    shows: (await call('shows.list', { followedOnly: true })).map(({ id, name, names }) => ({ id, name, names })),
    library: await call('library.list', {}),
    notices: await call('notices.list', {}),
    hasWebPassword: (await call('web.status', {})).hasPassword,
    log: await call('log.list', {}),
  }
}
