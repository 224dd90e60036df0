import type { ReactNode } from 'react'
import { FEED_FIELDS } from '../../shared/api/browser-access'
import { type Collecting, type CollectRule, collectRuleSchema, DEFAULT_SPIDER } from '../../shared/model/collect'
import { plural } from '../../shared/util/units'
import { mayChange } from '../app/access'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { Button } from '../ui/button'
import { Check, Folded, LinesField, TextField } from '../ui/fields'
import { Problem } from '../ui/notes'

const EVERY_LINK = collectRuleSchema.parse({})

function Waiting({ feedId }: { feedId: string }): ReactNode {
  const { waiting = [], problem } = useLive(['collect'], feedId, () => call('collect.status', { feedId })).value ?? {}
  const failed = waiting.find(({ reason }) => reason)
  const count = `${plural(waiting.length, 'article')} waiting`
  if (problem) return <Problem>{waiting.length > 0 ? `${count}. ${problem}` : problem}</Problem>
  if (failed) return <Problem>{`${count}. ${failed.url}: ${failed.reason}`}</Problem>
  return waiting.length > 0 && <p className="muted">{count}</p>
}

function RuleFields({
  rule,
  number,
  onChange,
}: {
  rule: CollectRule
  number: number
  onChange(rule: CollectRule): void
}): ReactNode {
  return (
    <>
      <div className="pair">
        <TextField
          label={`Rule ${number}: links that match`}
          placeholder="Every link"
          hint={rule.name || 'A regular expression'}
          value={rule.urlPattern}
          onChange={(urlPattern) => onChange({ ...rule, urlPattern })}
        />
        <TextField
          label="Spider"
          hint="read-more, feed, or a program’s path"
          value={rule.spider}
          onChange={(spider) => onChange({ ...rule, spider })}
        />
      </div>
      <LinesField
        label="Arguments"
        placeholder="read_next=Next page"
        hint={
          rule.spider === DEFAULT_SPIDER &&
          'Without read_more or read_next, this feed’s full-text settings say which links to follow'
        }
        value={rule.args}
        onChange={(args) => onChange({ ...rule, args })}
      />
    </>
  )
}

interface Props {
  feedId?: string
  value: Collecting | null
  onChange(value: Collecting | null): void
}

export function CollectFields({ feedId, value, onChange }: Props): ReactNode {
  if (!mayChange(FEED_FIELDS, 'collect')) return null
  return (
    <Folded summary="Collecting" startsOpen={value !== null}>
      <Check
        label="Collect new articles in JSONL files"
        value={value !== null}
        onChange={(isOn) => onChange(isOn ? { output: '', workDir: '', rules: [EVERY_LINK] } : null)}
      />
      {value && (
        <>
          {feedId && <Waiting feedId={feedId} />}
          <TextField
            label="Output file"
            placeholder="~/articles/news.jsonl"
            hint="Each round makes a new file, with the time added to this name"
            value={value.output}
            onChange={(output) => onChange({ ...value, output })}
          />
          {value.rules.map((rule, index) => (
            <RuleFields
              // biome-ignore lint/suspicious/noArrayIndexKey: a rule is known only by its place.
              key={index}
              rule={rule}
              number={index + 1}
              onChange={(changed) => onChange({ ...value, rules: value.rules.with(index, changed) })}
            />
          ))}
          <div className="row">
            <Button onClick={() => onChange({ ...value, rules: [...value.rules, EVERY_LINK] })}>
              Add another rule
            </Button>
            {value.rules.length > 1 && (
              <Button onClick={() => onChange({ ...value, rules: value.rules.slice(0, -1) })}>Remove the last</Button>
            )}
          </div>
        </>
      )}
    </Folded>
  )
}
