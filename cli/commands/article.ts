import type { Command } from 'commander'
import type { ArticleView } from '../../shared/model/article-view'
import { describeOffer, describeTerms } from '../../shared/model/article-words'
import { DELIVERY_LABELS, describeTake } from '../../shared/model/take-words'
import { shownCategories } from '../../shared/model/torznab-categories'
import { mostTellingFirst } from '../../shared/model/verdict'
import { InputError } from '../../shared/util/errors'
import { maskUrl } from '../../shared/util/secrets'
import { formatSize } from '../../shared/util/units'
import { findArticle, findFeed, findFolder } from '../lookup'
import { EXIT, table, warn, when } from '../output'
import { action, type Session } from '../session'
import { asCount } from '../values'
import { printTakes } from './records'

interface ListFlags {
  feed?: string
  folder?: string
  unread?: true
  filter?: string
  limit?: number
}

function stateOf({ downloaded, take, read, updated }: ArticleView): string {
  if (take?.delivery === 'removed' || take?.delivery === 'handed-over')
    return DELIVERY_LABELS[take.delivery].toLowerCase()
  return downloaded ? 'downloaded' : read ? '' : updated ? 'updated' : 'unread'
}

function describe(article: ArticleView): string {
  const { title, published, link, torrent, take, text } = article
  const facts = [when(published), ...describeOffer(article), ...shownCategories(article.categories)]
    .filter(Boolean)
    .join(' · ')
  const links = [...new Set([link, torrent?.url])].map((url) => url && maskUrl(url))
  return [title, facts, ...links, take && describeTake(take), text && `\n${text}`].filter(Boolean).join('\n')
}

async function list(session: Session, { feed, folder: typed, unread, filter, limit }: ListFlags): Promise<void> {
  const feedId = feed === undefined ? null : (await findFeed(session, feed)).id
  const folder = typed === undefined ? null : (await findFolder(session, typed)).path
  session.out.print(
    await session.call('articles.list', { query: { feedId, folder, unreadOnly: unread, filter }, limit }),
    (articles) => {
      const rows = articles.map((article) => [
        article.id,
        when(article.published),
        stateOf(article),
        article.size ? formatSize(article.size) : '',
        [article.title, ...describeTerms(article.freeleech, article.private)].join(' · '),
      ])
      return table(['ID', 'DATE', 'STATE', 'SIZE', 'TITLE'], rows, 'No articles')
    },
  )
}

async function show(session: Session, typed: string, flags: { fullText?: true; again?: true }): Promise<void> {
  const { call, out } = session
  const article = await findArticle(session, typed)
  const { id } = article
  const isAsked = flags.fullText || flags.again
  if (isAsked) out.progress('Fetching…')
  const fullText = await (isAsked ? call('fullText.fetch', { id, again: flags.again }) : call('fullText.get', { id }))
  out.print({ ...article, text: fullText?.text ?? article.text, fullText }, describe)
  if (fullText?.problem) warn(fullText.problem)
  if (isAsked && !fullText?.text) process.exitCode = EXIT.failed
}

async function why(session: Session, typed: string): Promise<void> {
  const { id, title, take } = await findArticle(session, typed)
  session.out.print(await session.call('articles.why', { id }), (verdicts) => {
    const rows = mostTellingFirst(verdicts).map(({ rule, reason }) => [rule, reason])
    return [title, take && describeTake(take), table(['RULE', 'VERDICT'], rows, 'There are no rules')]
      .filter(Boolean)
      .join('\n')
  })
}

async function idsOf(session: Session, typed: string[]): Promise<string[]> {
  return (await Promise.all(typed.map((one) => findArticle(session, one)))).map(({ id }) => id)
}

async function mark(
  session: Session,
  typed: string[],
  read: boolean,
  { feed, all }: { feed?: string; all?: true } = {},
): Promise<void> {
  if (typed.length === 0 && !feed && !all) throw new InputError('Name some articles, a --feed, or --all')
  if (feed || all) await session.call('articles.markFeed', { feedId: feed ? (await findFeed(session, feed)).id : null })
  await session.call('articles.mark', { ids: await idsOf(session, typed), read })
  session.out.print({ read }, () => `Marked ${read ? 'read' : 'unread'}`)
}

async function download(session: Session, typed: string[]): Promise<void> {
  printTakes(session, await session.call('articles.download', { ids: await idsOf(session, typed) }))
}

export function addArticleCommands(program: Command): void {
  const article = program.command('article').description('read and download articles; ARTICLE is an id or a title')
  article
    .command('list')
    .description('list articles, newest first')
    .option('--feed <feed>', 'only this feed’s')
    .option('--folder <name>', 'only those of the feeds in this folder')
    .option('--unread', 'only unread ones')
    .option('--filter <words>', 'only titles with these words')
    .option('--limit <count>', 'at most this many', asCount)
    .action(action(list))
  article
    .command('show <article>')
    .description('print its text and what became of it')
    .option('--full-text', 'fetch the whole text from its page, unless that is done')
    .option('--again', 'fetch it afresh')
    .action(action(show))
  article.command('why <article>').description('give every rule’s verdict on it').action(action(why))
  article
    .command('read [articles...]')
    .description('mark read')
    .option('--feed <feed>', 'all of this feed')
    .option('--all', 'every feed')
    .action(action((session, typed: string[], flags: object) => mark(session, typed, true, flags)))
  article
    .command('unread <articles...>')
    .description('mark unread')
    .action(action((session, typed: string[]) => mark(session, typed, false)))
  article.command('download <articles...>').description('add their torrents with the defaults').action(action(download))
}
