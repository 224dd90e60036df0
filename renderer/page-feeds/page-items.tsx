import type { ReactNode } from 'react'
import type { ItemView } from '../../shared/model/article'
import type { PagePreview } from '../../shared/model/page-feed'
import { formatShortDate } from '../../shared/util/dates'
import { maskUrl } from '../../shared/util/secrets'
import { formatSize, plural } from '../../shared/util/units'
import { useSettings } from '../settings/settings-store'
import { Problem } from '../ui/notes'

function factsOf({ torrent, size, seeders, published, text, link }: ItemView): string {
  const facts = [
    size ? formatSize(size) : torrent && 'torrent',
    seeders !== null && plural(seeders, 'seeder'),
    published && formatShortDate(Date.parse(published)),
    text.slice(0, 200) || (!torrent && link && maskUrl(link)),
  ]
  return facts.filter(Boolean).join(' · ')
}

export function PageItems({
  preview,
  waiting,
  isNew,
}: {
  preview?: PagePreview
  waiting: string
  isNew: boolean
}): ReactNode {
  const when = useSettings((settings) => settings.autoDownload) ? 'as soon as it is added' : 'with Run Rules Now'
  if (!preview) return <p className="placeholder">{waiting}</p>
  return (
    <>
      <p className="matches-head" role="status">
        <strong>{plural(preview.total, 'item')}</strong>
        {isNew && preview.wouldTake > 0 && (
          <span className="accent">
            {' · '}Your rules would take {preview.wouldTake} {when}
          </span>
        )}
      </p>
      <div className="matches-body" tabIndex={0}>
        {preview.problems.map((problem) => (
          <Problem key={problem}>{problem}</Problem>
        ))}
        <ul className="lines spaced" aria-label="Items">
          {preview.first.map((item) => (
            <li key={item.guid}>
              <div className="clipped">{item.title}</div>
              <div className="clipped muted">{factsOf(item)}</div>
            </li>
          ))}
        </ul>
      </div>
    </>
  )
}
