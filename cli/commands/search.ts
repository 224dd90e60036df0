import { randomUUID } from 'node:crypto'
import type { Command } from 'commander'
import type { ArticleView } from '../../shared/model/article-view'
import { describeTerms } from '../../shared/model/article-words'
import { formatSize } from '../../shared/util/units'
import { EXIT, table, warn, when } from '../output'
import { action, type Session } from '../session'

function verdictOn({ verdict, downloaded }: ArticleView): string {
  if (downloaded) return 'downloaded'
  return verdict ? `${verdict.rule}: ${verdict.outcome === 'add' ? 'wants it' : verdict.reason}` : ''
}

async function search({ call, out }: Session, typed: string[]): Promise<void> {
  const [words, ticket] = [typed.join(' '), randomUUID()]
  // Ctrl+C stops the search, also in a running Weir, and what has been found is printed.
  const abandon = (): void => void call('calls.abandon', { ticket })
  process.once('SIGINT', abandon)
  out.progress('Searching…')
  const feeds = await call('search.run', { words, ticket }).finally(() => process.off('SIGINT', abandon))
  out.print(await call('articles.list', { query: { search: words } }), (results) => {
    const rows = results.map((result) => [
      result.id,
      when(result.published),
      result.size ? formatSize(result.size) : '',
      result.seeders,
      feeds.find(({ id }) => id === result.feedId)?.name,
      [result.title, ...describeTerms(result.freeleech, result.private)].join(' · '),
      verdictOn(result),
    ])
    return table(['ID', 'DATE', 'SIZE', 'SEEDERS', 'FEED', 'TITLE', 'RULES'], rows, 'Nothing was found')
  })
  for (const { name, state, error } of feeds) if (state !== 'done') warn(`${name}: ${error ?? 'cancelled'}`)
  if (!feeds.some(({ state }) => state === 'done')) process.exitCode = EXIT.failed
}

export function addSearchCommand(program: Command): void {
  program
    .command('search <words...>')
    .description('ask every feed that can be searched; take a result with "article download ID"')
    .action(action(search))
}
