import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Preview, PreviewRow } from '../../shared/model/verdict'
import { formatSize, plural } from '../../shared/util/units'
import { useConnection } from '../browser/connection'
import { Banner } from '../ui/notes'
import { VerdictRow } from './verdict-row'

function Highlighted({ title, highlights }: PreviewRow): ReactNode {
  const marked = highlights.flatMap(([start, end], index) => [
    title.slice(highlights[index - 1]?.[1] ?? 0, start),
    <mark key={start}>{title.slice(start, end)}</mark>,
  ])
  return [...marked, title.slice(highlights.at(-1)?.[1] ?? 0)]
}

function Rows({ label, rows }: { label: string; rows: PreviewRow[] }): ReactNode {
  return (
    <ul className="verdicts" aria-label={label}>
      {rows.map((row) => (
        <VerdictRow key={row.articleId} verdict={row}>
          <Highlighted {...row} />
        </VerdictRow>
      ))}
    </ul>
  )
}

function outlook({ wouldAdd, wouldHold }: Preview): string {
  if (!wouldAdd) return 'too many to judge; the newest are shown'
  const held = wouldHold > 0 ? `, and hold ${wouldHold} for later` : ''
  return `would add ${wouldAdd.count || 'none'} now${wouldAdd.size > 0 ? ` (${formatSize(wouldAdd.size)})` : ''}${held}`
}

interface Props {
  preview?: Preview
  /** Why there is none: the rule does not read, or Weir could not preview it. Null while it is on its way. */
  obstacle: 'unreadable' | 'failed' | null
  onMore(): void
}

function NoPreview({ obstacle }: Pick<Props, 'obstacle'>): ReactNode {
  const isLost = useConnection(({ state }) => state === 'lost')
  const awaited = isLost && obstacle !== 'unreadable' ? 'Weir can be reached again' : obstacle && 'the rule is valid'
  return <p className="placeholder">{awaited ? `Matches appear here once ${awaited}.` : 'Looking for matches…'}</p>
}

export function Matches({ preview, obstacle, onMore }: Props): ReactNode {
  if (!preview) return <NoPreview obstacle={obstacle} />
  const { matches, searched, rows, nearMisses, wouldAdd, warnings } = preview
  const advice =
    searched === 0
      ? 'Its feeds hold no articles yet. Matches appear here as they arrive.'
      : 'Nothing the feeds hold now matches. The rule will still take what arrives later.'
  return (
    <>
      <p className="matches-head" role="status">
        <strong>
          {preview.hasMore && 'Over '}
          {plural(matches, 'match', 'matches')}
        </strong>{' '}
        in {plural(searched, 'article')} · {outlook(preview)}
      </p>
      <div
        className="matches-body"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
          wouldAdd && rows.length < matches && scrollHeight - scrollTop < 3 * clientHeight && onMore()
        }
      >
        {warnings.map((warning) => (
          <Banner key={warning} icon={TriangleAlert} tone="warn">
            {warning}
          </Banner>
        ))}
        {matches === 0 ? <p className="muted">{advice}</p> : <Rows label="Matches" rows={rows} />}
        {nearMisses.length > 0 && (
          <>
            <h3>Near misses</h3>
            <Rows label="Near misses" rows={nearMisses} />
          </>
        )}
      </div>
    </>
  )
}
