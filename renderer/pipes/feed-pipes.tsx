import type { ReactNode } from 'react'
import { FEED_FIELDS } from '../../shared/api/browser-access'
import type { FeedDraft } from '../../shared/model/feed'
import type { FeedPipes } from '../../shared/model/pipe-filter'
import { Elsewhere, mayChange } from '../app/access'
import { Folded } from '../ui/fields'
import { FilterRows } from './filter-rows'
import { Trial } from './trial'

interface Props {
  id?: string
  isPublished?: true
  value: FeedPipes
  onChange(pipes: FeedPipes): void
  /** The whole feed as it stands in the dialog. */
  feed(): FeedDraft
}

export function FeedPipesFields({ id, isPublished, value, onChange, feed }: Props): ReactNode {
  if (!mayChange(FEED_FIELDS, 'pipes')) return <Elsewhere what="Pipe filters and collecting are set" />
  return (
    <>
      <Folded summary="Pipe filters" startsOpen={value.filters.length > 0}>
        <p className="hint">
          Each new entry goes through these programs, after those in Settings and before the rules.
        </p>
        <FilterRows start={value.filters} onChange={(filters) => onChange({ ...value, filters })} />
        <Trial id={id} feed={feed} />
      </Folded>
      {isPublished && (
        <Folded summary="Output filters" startsOpen={value.output.length > 0}>
          <p className="hint">The whole published feed goes through these. Files are written at each refresh.</p>
          <FilterRows isOutput start={value.output} onChange={(output) => onChange({ ...value, output })} />
        </Folded>
      )}
    </>
  )
}
