import type { ReactNode } from 'react'
import type { FeedPreview } from '../../shared/model/feed'
import { formatSize, plural } from '../../shared/util/units'
import { useRules } from '../rules/rules-store'
import { useSettings } from '../settings/settings-store'
import { Problem } from '../ui/notes'

export function FeedPreviewCard({ preview }: { preview: FeedPreview }): ReactNode {
  const { title, total, first, wouldTake, subscribedAs } = preview
  const autoDownload = useSettings((settings) => settings.autoDownload)
  const hasRules = useRules((rules) => Boolean(rules?.length))
  const when = autoDownload ? 'as soon as it is added' : 'with Run Rules Now'
  return (
    <section className="card" aria-label="Preview">
      <p>
        <strong>{title}</strong> <span className="muted">{plural(total, 'article')}</span>
      </p>
      <ul>
        {first.map(({ guid, title, torrent, size }) => (
          <li key={guid + title} className="row">
            <span className="grow clipped">{title}</span>
            <span className="muted">{size ? formatSize(size) : torrent && 'torrent'}</span>
          </li>
        ))}
      </ul>
      {subscribedAs !== null ? (
        <Problem>You already subscribe to this address, as “{subscribedAs}”</Problem>
      ) : (
        hasRules && (
          <p className="accent">
            {wouldTake > 0 ? `Your rules would take ${wouldTake} ${when}` : 'Your rules would take none of them'}
          </p>
        )
      )}
    </section>
  )
}
