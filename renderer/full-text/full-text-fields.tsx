import type { ReactNode } from 'react'
import type { FeedDraft } from '../../shared/model/feed'
import { type FullTextSettings, fullTextSettingsSchema, MAX_PAGES } from '../../shared/model/full-text'
import { Check, Folded, LinesField, NumberField, SelectField } from '../ui/fields'

type Value = Pick<FeedDraft, 'fullText' | 'detailsPages'>

export function FullTextFields({
  value,
  onChange,
}: {
  value: Value
  onChange(changes: Partial<Value>): void
}): ReactNode {
  const { fullText, detailsPages } = value
  const change = (changes: Partial<FullTextSettings>): void => onChange({ fullText: { ...fullText, ...changes } })
  const isLimitRight = fullTextSettingsSchema.shape.maxPages.safeParse(fullText.maxPages).success
  return (
    <Folded summary="Full text and details pages" startsOpen={fullText.automatic || detailsPages !== 'releases'}>
      <Check
        label="Fetch the full text of every article"
        hint="Off, F fetches it for one article"
        value={fullText.automatic}
        onChange={(automatic) => change({ automatic })}
      />
      <div className="pair">
        <LinesField
          label="“Read more” links"
          placeholder="The usual ones"
          hint="Their texts, one a line"
          value={fullText.readMore}
          onChange={(readMore) => change({ readMore })}
        />
        <LinesField
          label="“Next page” links"
          placeholder="The usual ones"
          hint="Their texts, one a line"
          value={fullText.nextPage}
          onChange={(nextPage) => change({ nextPage })}
        />
      </div>
      <div className="pair">
        <NumberField
          label="Most pages of one article"
          problem={isLimitRight ? null : `From 1 to ${MAX_PAGES}`}
          value={fullText.maxPages === 0 ? null : fullText.maxPages}
          onChange={(maxPages) => change({ maxPages: maxPages ?? 0 })}
        />
        <SelectField
          label="Rules look for a torrent on the page"
          options={[
            ['releases', 'If it looks like a release'],
            ['always', 'Always'],
            ['never', 'Never'],
          ]}
          value={detailsPages}
          onChange={(choice) => onChange({ detailsPages: choice })}
        />
      </div>
    </Folded>
  )
}
