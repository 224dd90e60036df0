import type { Command } from 'commander'
import { itemView } from '../../core/articles/views'
import { readRssFilterConfig } from '../../core/compat/rss-filter/config'
import type { FeedDraft, FeedView } from '../../shared/model/feed'
import { describeCaught, nameFeeds } from '../../shared/model/feed-words'
import type { PipeFilter } from '../../shared/model/pipe-filter'
import { type Duty, NO_DUTY } from '../../shared/model/seeding-duty'
import { InputError, messageOf, WeirError } from '../../shared/util/errors'
import { maskUrl } from '../../shared/util/secrets'
import { formatSize, plural } from '../../shared/util/units'
import { type AccessFlags, accessFrom, withAccessFlags } from '../access-flags'
import { findFeed, findFeeds, folderPath } from '../lookup'
import { EXIT, table, warn, when } from '../output'
import { type PageFlags, pageSourceFrom, withPageFlags } from '../page-flags'
import { filterFrom } from '../pipe-flags'
import { action, outputOf, type Session } from '../session'
import { type StageFlags, stagesFrom, withStageFlags } from '../stage-flags'
import { readFeed } from '../standalone'
import { asAddress, asMinutes, asNumber, asPath, asSize, given, orDefaultWord, orOffWord, repeated } from '../values'

interface FeedFlags extends AccessFlags, StageFlags, PageFlags {
  name?: string
  folder?: string
  url?: string
  searchUrl?: string
  filter?: string
  pipe?: string[]
  every?: number | 'default'
  minRatio?: number | 'default'
  minSeedMinutes?: number | 'default'
  weeklyBudget?: number
  enable?: true
  disable?: true
}

function withFeedFlags(command: Command): Command {
  command
    .option('--name <name>', 'blank takes the feed’s own title')
    .option('--folder <name>', 'its folder, such as TV or TV/Anime; "" for none')
    .option('--every <minutes>', 'its own interval, 5 to 1440, or "default"', orDefaultWord(asMinutes))
    .option(
      '--min-ratio <ratio>',
      'the ratio its torrents must reach; 0 for none, "default" for what it states',
      orDefaultWord(asNumber),
    )
    .option('--min-seed-minutes <minutes>', 'the time they must seed, likewise', orDefaultWord(asMinutes))
    .option('--weekly-budget <size>', 'the most that rules take of it in 7 days; 0 for no limit', orOffWord(asSize))
    .option('--search-url <url>', 'where it is searched, with {query} for the words; "" for nowhere, or "default"')
    .option('--pipe <filter>', 'its pipe filters, in order; repeat it, or give "" for none', repeated)
  return withPageFlags(withStageFlags(withAccessFlags(command)))
}

function filtersOf({ pipe }: FeedFlags): PipeFilter[] | undefined {
  return pipe?.filter(Boolean).map((written) => filterFrom(written))
}

function intervalOf({ every }: FeedFlags): number | null | undefined {
  return every === 'default' ? null : every
}

function searchUrlOf({ searchUrl }: FeedFlags): string | null | undefined {
  return searchUrl === 'default' ? null : searchUrl
}

function dutyOf({ minRatio, minSeedMinutes }: FeedFlags, before: Duty = NO_DUTY): Duty {
  const read = (typed: FeedFlags['minRatio'], old: number | null): number | null =>
    typed === 'default' ? null : (typed ?? old)
  return { ratio: read(minRatio, before.ratio), minutes: read(minSeedMinutes, before.minutes) }
}

function statusOf({ enabled, error, checkedAt }: FeedView): string {
  if (!enabled) return 'switched off'
  return error ? `last error: ${error}` : checkedAt ? `checked ${when(checkedAt)}` : 'not fetched yet'
}

async function inspect(this: Command, source: string, flags: AccessFlags): Promise<void> {
  const { title, items } = await readFeed(source, accessFrom(flags))
  outputOf(this).print({ title, articles: items.map((item) => itemView(item, item.body)) }, ({ articles }) => {
    const rows = articles.map(({ published, torrent, size, seeders, title }) => [
      when(published),
      size ? formatSize(size) : torrent ? 'yes' : '-',
      seeders,
      title,
    ])
    return `${title}: ${plural(articles.length, 'article')}\n${table(['DATE', 'TORRENT', 'SEEDERS', 'TITLE'], rows, '')}`
  })
}

/** The preview says which of a page's dates do not read. It is asked only if some article has none. */
async function warnOfUnreadDates({ call }: Pick<Session, 'call'>, id: string): Promise<void> {
  const articles = await call('articles.list', { query: { feedId: id } })
  const { source, access } = await call('feeds.draft', { id })
  if (source.kind !== 'page' || articles.every(({ published }) => published)) return
  const listings = source.listings.map((listing) => ({ ...listing, content: '' }))
  const preview = await call('feeds.previewPage', { source: { ...source, listings }, access }).catch(() => null)
  for (const problem of preview?.problems ?? []) warn(problem)
}

async function add({ call, out }: Session, url: string, flags: FeedFlags): Promise<void> {
  out.progress('Fetching…')
  const feed = { url: asAddress(url), name: flags.name, refreshMinutes: intervalOf(flags), access: accessFrom(flags) }
  const source = pageSourceFrom(flags, url)
  const added = await call('feeds.add', {
    feed: {
      ...feed,
      ...stagesFrom(flags),
      folder: flags.folder && (await folderPath({ call }, flags.folder)),
      source,
      searchUrl: searchUrlOf(flags),
      duty: dutyOf(flags),
      weeklyBudget: flags.weeklyBudget,
      pipes: { filters: filtersOf(flags) },
    },
  }).catch((error) => {
    const isPage = messageOf(error).endsWith('a web page, not a feed')
    throw isPage ? new WeirError(`${messageOf(error)}. Add --page to make one from its links.`) : error
  })
  await call('rules.settled', {})
  if (flags.pipe && added.error) warn(added.error)
  if (source) await warnOfUnreadDates({ call }, added.id)
  out.print(
    await findFeed({ call }, added.id),
    ({ name, articles }) => `Added ${name}, with ${plural(articles, 'article')}`,
  )
}

async function changesFor({ call }: Session, id: string, flags: FeedFlags): Promise<Partial<FeedDraft>> {
  const before = await call('feeds.draft', { id })
  const access = accessFrom(flags, before.access)
  const enabled = flags.enable ?? (flags.disable && false)
  const source = flags.filter
    ? { kind: 'filtered' as const, sets: (await readRssFilterConfig(asPath(flags.filter))).sets }
    : pageSourceFrom(flags, flags.url, before.source)
  return given({
    ...stagesFrom(flags, before),
    source,
    name: flags.name,
    folder: flags.folder,
    url: flags.url && asAddress(flags.url),
    refreshMinutes: intervalOf(flags),
    enabled,
    access,
    searchUrl: searchUrlOf(flags),
    duty: dutyOf(flags, before.duty),
    weeklyBudget: flags.weeklyBudget,
    pipes: { ...before.pipes, ...given({ filters: filtersOf(flags) }) },
  })
}

async function editMany(session: Session, feeds: FeedView[], flags: FeedFlags): Promise<void> {
  const { folder, enable, disable, every, weeklyBudget, ...others } = flags
  if (others.name !== undefined || others.url !== undefined) throw new InputError('--name and --url are for one feed')
  const changes = given({
    folder,
    enabled: enable ?? (disable && false),
    refreshMinutes: intervalOf({ every }),
    weeklyBudget,
  })
  // Other fields are checked against each feed, so they are saved one feed at a time.
  const isSimple = Object.values(others).every((value) => value === undefined)
  if (isSimple) return session.call('feeds.editMany', { ids: feeds.map(({ id }) => id), changes })
  for (const [index, { id, name }] of feeds.entries()) {
    try {
      await session.call('feeds.edit', { id, changes: await changesFor(session, id, flags) })
    } catch (cause) {
      if (index === 0) throw cause
      throw new WeirError(`${name}: ${messageOf(cause)}. Only the ${plural(index, 'feed')} before it changed.`, {
        cause,
      })
    }
  }
}

async function edit(session: Session, typed: string[], typedFlags: FeedFlags): Promise<void> {
  const { call, out } = session
  const feeds = await findFeeds(session, typed)
  const ids = feeds.map(({ id }) => id)
  const flags = { ...typedFlags, folder: typedFlags.folder && (await folderPath(session, typedFlags.folder)) }
  const [id = ''] = ids
  if (typed.length > 1) await editMany(session, feeds, flags)
  else await call('feeds.edit', { id, changes: await changesFor(session, id, flags) })
  const saved = await findFeeds(session, ids)
  const isCounted = typed.length > 1 || flags.folder !== undefined
  const caught = isCounted ? (await call('feeds.caught', { ids })).count : null
  const text = `Saved ${nameFeeds(saved)}${caught === null ? '' : `. ${describeCaught(caught)}`}`
  out.print(typed.length > 1 ? { feeds: saved, caught } : saved[0], () => text)
}

async function remove(session: Session, typed: string[]): Promise<void> {
  const feeds = await findFeeds(session, typed)
  const ids = feeds.map(({ id }) => id)
  const notes = await session.call('feeds.removalNotes', { ids })
  const question = `Remove ${nameFeeds(feeds)} and ${feeds.length > 1 ? 'their' : 'its'} articles? Torrents already added stay.`
  await session.out.confirm([question, ...notes].join(' '))
  if (!session.out.isInteractive) for (const note of notes) warn(note)
  await session.call('feeds.removeMany', { ids })
  session.out.print(typed.length > 1 ? feeds : feeds[0], () => `Removed ${nameFeeds(feeds)}`)
}

async function address(session: Session, typed: string): Promise<void> {
  const found = await session.call('feeds.address', { id: (await findFeed(session, typed)).id })
  if (!found.isPublished) {
    const { problem } = await session.call('settings.publishing', {})
    warn(`It is not being published. ${problem ?? 'Run "weir serve --port N", or switch on the publish setting'}.`)
  }
  session.out.print(found, ({ url }) => url)
}

async function waiting(session: Session, typed?: string): Promise<void> {
  const feedId = typed === undefined ? undefined : (await findFeed(session, typed)).id
  const status = await session.call('collect.status', { feedId })
  if (status.problem) warn(status.problem)
  session.out.print(status, () =>
    table(
      ['LINK', 'LAST ERROR'],
      status.waiting.map(({ url, reason }) => [url, reason]),
      'Nothing waits to be collected',
    ),
  )
}

async function list({ call, out }: Session): Promise<void> {
  out.print(await call('feeds.list', {}), (feeds) => {
    const hasFolders = feeds.some(({ folder }) => folder)
    const rows = feeds.map((feed) => [
      feed.id,
      feed.name,
      ...(hasFolders ? [feed.folder] : []),
      feed.unread,
      feed.kind === 'filtered' ? '(filtered)' : maskUrl(feed.url),
      statusOf(feed),
    ])
    return table(
      ['ID', 'NAME', ...(hasFolders ? ['FOLDER'] : []), 'UNREAD', 'URL', 'STATUS'],
      rows,
      'No feeds yet. Add one with: weir feed add URL',
    )
  })
}

async function refresh(session: Session, typed?: string): Promise<void> {
  const { call, out } = session
  const id = typed === undefined ? undefined : (await findFeed(session, typed)).id
  out.progress('Refreshing…')
  const results = await call('feeds.refresh', { id })
  out.progress('Adding what the rules take…')
  await call('rules.settled', {})
  out.print(results, () => {
    const rows = results.map(({ name, newArticles, error }) => [
      name,
      newArticles,
      error ? `last error: ${error}` : 'ok',
    ])
    return table(['FEED', 'NEW', 'STATUS'], rows, 'No feeds to refresh')
  })
  for (const { name, error } of results.filter(({ error }) => error)) {
    if (!out.isInteractive) warn(`${name}: ${error}`)
    process.exitCode = EXIT.failed
  }
}

export function addFeedCommands(program: Command): void {
  withAccessFlags(program.command('inspect <file|url>')).description('read a feed and store nothing').action(inspect)

  const feed = program.command('feed').description('add, list, edit and remove feeds')
  withFeedFlags(feed.command('add <url>'))
    .description('subscribe to a feed, a site that has one, or a local file')
    .action(action(add))
  feed
    .command('address <feed>')
    .description('print the address at which other readers can get it')
    .action(action(address))
  feed.command('waiting [feed]').description('list the links that wait to be collected').action(action(waiting))
  feed.command('list').description('list the feeds').action(action(list))
  withFeedFlags(feed.command('edit <feeds...>'))
    .description('change feeds; their articles and rules stay')
    .option('--url <url>', 'a new address')
    .option('--filter <config.xml>', 'give a filtered feed the rule sets of this rss-filter config')
    .option('--enable', 'refresh it again')
    .option('--disable', 'stop refreshing it')
    .action(action(edit))
  feed.command('remove <feeds...>').description('remove feeds; torrents already added stay').action(action(remove))

  program
    .command('refresh [feed]')
    .description('refresh now, try failed takes again, and run the rules if autoDownload is on')
    .action(action(refresh))
}
