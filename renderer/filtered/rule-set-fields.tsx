import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RuleSet } from '../../shared/model/filtered-feed'
import { useFeeds } from '../feeds/feeds-store'
import { Button } from '../ui/button'
import { Check, Folded, LinesField, NumberField, TextField } from '../ui/fields'
import { BLANK_CONDITION, ConditionRows } from './condition-rows'

export function RuleSetFields({ set, onChange }: { set: RuleSet; onChange(set: RuleSet): void }): ReactNode {
  const feeds = (useFeeds() ?? []).filter(({ kind }) => kind !== 'filtered')
  const change = (changes: Partial<RuleSet>): void => onChange({ ...set, ...changes })
  const ids = set.sources.flatMap((source) =>
    'feedId' in source && feeds.some(({ id }) => id === source.feedId) ? source.feedId : [],
  )
  const urls = set.sources.flatMap((source) => ('url' in source ? source.url : []))
  const setSources = (feedIds: string[], addresses: string[]): void =>
    change({ sources: [...feedIds.map((feedId) => ({ feedId })), ...addresses.map((url) => ({ url }))] })
  const blocks = set.blocks.map((block, index) => ({ block, index }))

  return (
    <>
      {feeds.length > 0 && (
        <fieldset className="ticks boxed" aria-label="Sources">
          {feeds.map(({ id, name }) => (
            <Check
              key={id}
              label={name}
              value={ids.includes(id)}
              onChange={(isOn) => setSources(isOn ? [...ids, id] : ids.filter((other) => other !== id), urls)}
            />
          ))}
        </fieldset>
      )}
      <Folded
        summary="Other addresses, and duplicates"
        startsOpen={feeds.length === 0 || urls.length > 0 || set.uniqueTitles || set.uniqueLinks}
      >
        <LinesField
          label="Addresses"
          placeholder="https://example.org/rss"
          hint="One a line"
          value={urls}
          onChange={(lines) => setSources(ids, lines)}
        />
        <div className="pair">
          <NumberField
            label="Timeout"
            unit="seconds"
            quantity="small"
            placeholder="20"
            value={set.timeoutSeconds}
            onChange={(seconds) => change({ timeoutSeconds: seconds === 0 ? null : seconds })}
          />
          <TextField
            label="User agent"
            placeholder="Weir"
            value={set.userAgent}
            onChange={(userAgent) => change({ userAgent })}
          />
        </div>
        <Check
          label="Keep only the newest of each title"
          value={set.uniqueTitles}
          onChange={(uniqueTitles) => change({ uniqueTitles })}
        />
        <Check
          label="Keep only the newest of each link"
          value={set.uniqueLinks}
          onChange={(uniqueLinks) => change({ uniqueLinks })}
        />
      </Folded>
      {blocks.map(({ block, index }) => (
        <fieldset key={index} className="card" aria-label={`Block ${index + 1}`}>
          <div className="row">
            <h3 className="grow">{index === 0 ? 'Keep an article if' : 'Or if'}</h3>
            {blocks.length > 1 && (
              <Button look="link" onClick={() => change({ blocks: set.blocks.toSpliced(index, 1) })}>
                Remove block
              </Button>
            )}
          </div>
          <ConditionRows block={block} onChange={(edited) => change({ blocks: set.blocks.with(index, edited) })} />
        </fieldset>
      ))}
      <div>
        <Button look="link" icon={Plus} onClick={() => change({ blocks: [...set.blocks, [BLANK_CONDITION]] })}>
          Add a block
        </Button>
      </div>
    </>
  )
}
