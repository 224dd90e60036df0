import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { FeedDraft } from '../../shared/model/feed'
import type { FilterPreview, RuleSet } from '../../shared/model/filtered-feed'
import { formatShortDate } from '../../shared/util/dates'
import { plural } from '../../shared/util/units'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { BasicFields, isIntervalWrong } from '../feeds/basic-fields'
import { BudgetFields } from '../feeds/budget-fields'
import { DutyFields } from '../feeds/duty-fields'
import { saveFeed } from '../feeds/feed-actions'
import { CollectFields } from '../full-text/collect-fields'
import { FullTextFields } from '../full-text/full-text-fields'
import { FeedPipesFields } from '../pipes/feed-pipes'
import { Button } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { Problem } from '../ui/notes'
import { useSettled } from '../ui/use-settled'
import { BLANK_SET, completed, problemOf } from './condition-rows'
import { RuleSetFields } from './rule-set-fields'

/** Drops what is still blank. An empty block keeps every item, so it stays only if no other block is left. */
function tidy(set: RuleSet): RuleSet {
  const blocks = set.blocks.map((block) => block.filter(({ value }) => value.trim()).map(completed))
  const filled = blocks.filter((block) => block.length > 0)
  return {
    ...set,
    sources: set.sources.filter((source) => !('url' in source) || source.url.trim()),
    blocks: filled.length > 0 ? filled : blocks.slice(0, 1),
  }
}

function Kept({ preview }: { preview?: FilterPreview }): ReactNode {
  if (!preview)
    return <p className="placeholder">Tick a feed or give an address, and what the filter keeps appears here.</p>
  const rows = preview.first.map((item, index) => ({ ...item, index }))
  return (
    <>
      <p className="matches-head" role="status">
        <strong>Keeps {preview.kept.toLocaleString('en')}</strong> of {plural(preview.total, 'article')}
      </p>
      <div className="matches-body" tabIndex={0}>
        {preview.problems.map((problem) => (
          <Problem key={problem}>{problem}</Problem>
        ))}
        <ul className="lines" aria-label="Kept">
          {rows.map(({ title, published, index }) => (
            <li key={index} className="row">
              <span className="grow clipped">{title}</span>
              <span className="muted">{published && formatShortDate(Date.parse(published))}</span>
            </li>
          ))}
        </ul>
      </div>
    </>
  )
}

export function FilteredFeedForm({
  id,
  start,
  startSets,
}: {
  id?: string
  start: FeedDraft
  startSets: RuleSet[]
}): ReactNode {
  const [draft, setDraft] = useState(start)
  const change = (changes: Partial<FeedDraft>): void => setDraft({ ...draft, ...changes })
  const [sets, setSets] = useState(startSets)
  const { error, submit } = useSubmission()
  const tidied = sets.map(tidy)
  // Conditions show at once, but a half-typed address is not fetched.
  const addresses = JSON.stringify(
    tidied.map(({ sources, userAgent }) => [userAgent, sources.filter((source) => 'url' in source)]),
  )
  const isTyping = useSettled(addresses) !== addresses
  const hasSources = tidied.some(({ sources }) => sources.length > 0)
  const preview = useLive(
    ['articles'],
    [tidied, isTyping],
    hasSources && !isTyping ? () => call('feeds.previewFilter', { sets: tidied }) : null,
  )
  const mistyped = sets.flatMap(({ blocks }) => blocks.flat().flatMap((condition) => problemOf(condition) ?? []))
  const problem = (preview.isCurrent ? preview.error : null) ?? mistyped[0]
  const edited = (): FeedDraft => ({ ...draft, source: { kind: 'filtered', sets: tidied } })
  const numbered = sets.map((set, index) => ({ set, index }))

  return (
    <Dialog
      isEdited="if-typed"
      title={id ? 'Edit filtered feed' : 'New filtered feed'}
      size="full"
      problem={problem ?? error}
      onSubmit={() => submit((closed) => saveFeed(id, edited(), closed))}
      buttons={
        <Button type="submit" look="primary" disabled={!hasSources || isIntervalWrong(draft) || Boolean(problem)}>
          Save
        </Button>
      }
    >
      <div className="form">
        <BasicFields isFirst isSaved={Boolean(id)} defaultName="Filtered feed" value={draft} onChange={change} />
        {numbered.map(({ set, index }) => (
          <fieldset key={index} className="form" aria-label={`Rule set ${index + 1}`}>
            <div className="row">
              <h3 className="grow">{index === 0 ? 'From these feeds' : 'And from these'}</h3>
              {sets.length > 1 && (
                <Button look="link" onClick={() => setSets(sets.toSpliced(index, 1))}>
                  Remove set
                </Button>
              )}
            </div>
            <RuleSetFields set={set} onChange={(edited) => setSets(sets.with(index, edited))} />
            <hr />
          </fieldset>
        ))}
        <div>
          <Button look="link" icon={Plus} onClick={() => setSets([...sets, BLANK_SET])}>
            Add a set with other sources
          </Button>
        </div>
        <p className="hint">
          In a block every condition must hold, except that one “matches” is enough among several on the same field.
        </p>
        <FeedPipesFields
          id={id}
          isPublished
          value={draft.pipes}
          onChange={(pipes) => change({ pipes })}
          feed={edited}
        />
        <FullTextFields value={draft} onChange={change} />
        <BudgetFields value={draft.weeklyBudget} onChange={(weeklyBudget) => change({ weeklyBudget })} />
        <DutyFields value={draft.duty} onChange={(duty) => change({ duty })} />
        <CollectFields feedId={id} value={draft.collect} onChange={(collect) => change({ collect })} />
      </div>
      <section className="matches" aria-label="What it keeps">
        <Kept preview={preview.value} />
      </section>
    </Dialog>
  )
}
