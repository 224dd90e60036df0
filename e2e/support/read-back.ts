import type { Weir } from '../../core/app/weir'

/** Everything that a user could miss in a profile, as the contract gives it. */
export async function readBack(call: Weir['call']): Promise<Record<string, unknown>> {
  const [feeds, rules, articles, transfers] = await Promise.all([
    call('feeds.list', {}),
    call('rules.list', {}),
    call('articles.list', {}),
    call('transfers.list', {}),
  ])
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
    log: await call('log.list', {}),
  }
}
