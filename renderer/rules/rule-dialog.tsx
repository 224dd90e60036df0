import { type ReactNode, useMemo, useState } from 'react'
import { hasNoFeeds, type RuleDraft, ruleDraftSchema } from '../../shared/model/rule'
import type { Preview } from '../../shared/model/verdict'
import { problemOf, readConditions, takesEverything } from '../../shared/rules/compile'
import { problemAfterEdit } from '../../shared/rules/rule-state'
import { summariseRun } from '../../shared/rules/summary'
import { call } from '../app/bridge'
import { confirm } from '../app/dialogs'
import { useLive } from '../app/live'
import { useNavigation } from '../app/navigation'
import { attempt, showToast } from '../app/toasts'
import { revealShow } from '../shows/shows-store'
import { Button } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { Check } from '../ui/fields'
import { changed, numberProblemOf } from './draft'
import type { Bind } from './form-props'
import { Matches } from './matches'
import { RuleForm } from './rule-form'
import { useRules } from './rules-store'

const ROWS_AT_A_TIME = 40

/** Asks before enabling a rule whose feeds were all removed, since no ticked feed means every feed. */
export function confirmWidening(): Promise<boolean> {
  return confirm(
    'Read every feed?',
    'This rule has lost its feeds. With none ticked it reads every feed, also those added later.',
    'Read every feed',
  )
}

export function confirmTakingEverything(): Promise<boolean> {
  return confirm(
    'Take everything?',
    'Nothing in this rule narrows down the titles, so it will download every new article in its feeds.',
    'Take everything',
  )
}

/** The label of the button that saves and runs the rule. Null if a run would do nothing. */
function runLabelOf({ wouldAdd, wouldHold }: Preview): string | null {
  const count = wouldAdd?.count.toLocaleString('en')
  if (!wouldAdd?.count) return wouldAdd && wouldHold > 0 ? 'Save and start the wait' : null
  return wouldHold > 0 ? `Save, add ${count} and start the wait` : `Save and add ${count}`
}

async function follow(input: { id?: string; rule: RuleDraft; chosenId?: string }): Promise<void> {
  const { id, name, status } = await call('shows.follow', input)
  showToast(`Following ${name}. ${status}.`)
  if (useNavigation.getState().view === 'shows') await revealShow(id)
}

interface Props {
  id?: string
  /** One that follows a show makes this the Follow dialog, which saves and takes what is due in one step. */
  start?: Partial<RuleDraft>
  /** The article that the rule is being made from. */
  chosenId?: string
}

export function RuleDialog({ id, start, chosenId }: Props): ReactNode {
  const isFollowing = Boolean(start?.follow)
  const saved = useRules((rules) => rules?.find((rule) => rule.id === id))
  const [typed, setDraft] = useState(() => ruleDraftSchema.parse({ ...saved, ...start }))
  const [opened] = useState(typed)
  // Until a tick is changed, the feeds are the saved rule's, so that Save does not bring back a folder's old name.
  const isReadingSaved = !start && typed.feeds === opened.feeds && typed.folders === opened.folders
  const reading = isReadingSaved ? saved : undefined
  const draft = useMemo(
    () => (reading ? { ...typed, feeds: reading.feeds, folders: reading.folders } : typed),
    [typed, reading],
  )
  const [limit, setLimit] = useState(ROWS_AT_A_TIME)
  const { isBusy, error, submit, clearError } = useSubmission()
  const conditions = useMemo(() => readConditions(draft), [draft])
  const bind: Bind = (key) => ({
    value: draft[key],
    onChange(value) {
      setDraft((before) => changed(before, key, value))
      setLimit(ROWS_AT_A_TIME)
      clearError()
    },
  })

  const unreadable = problemOf(conditions) ?? numberProblemOf(draft)
  // The name matters to the preview only through the save folder, so otherwise typing it asks for no new preview.
  const question = [{ ...draft, name: draft.saveTo && draft.name }, limit]
  const preview = useLive(
    ['articles', 'rules', 'settings'],
    question,
    unreadable ? null : () => call('rules.preview', { id, rule: draft, limit, quick: true, chosenId }),
  )
  const problem = unreadable ?? (preview.isCurrent ? preview.error : null)
  const runLabel = !isFollowing && draft.enabled && !problem && preview.value && runLabelOf(preview.value)

  async function save(andAdd: boolean): Promise<boolean> {
    const rule = {
      ...draft,
      name: draft.name.trim() || draft.mustContain.trim() || draft.show.trim() || 'Everything',
      preferences: draft.preferences.filter((line) => line.trim()),
    }
    // Only running an expression shows that it is too slow, so it is run here if Save comes before the preview.
    if (rule.useRegex && !preview.isCurrent) await call('rules.preview', { id, rule, limit: 1, quick: true })
    if (rule.enabled && hasNoFeeds(rule)) {
      if (!(await confirmWidening())) return false
      rule.feeds = 'all'
    }
    if (rule.enabled && takesEverything(rule) && !(await confirmTakingEverything())) return false
    if (isFollowing) return follow({ id, rule, chosenId }).then(() => true)
    const stored = await (id ? call('rules.edit', { id, changes: rule }) : call('rules.add', { rule }))
    if (andAdd)
      attempt(call('rules.run', { id: stored.id, chosenId }).then((summary) => showToast(summariseRun(summary))))
    return true
  }

  return (
    <Dialog
      title={isFollowing ? `${id ? 'You already follow' : 'Follow'} ${start?.show}` : id ? 'Edit rule' : 'New rule'}
      size="full"
      isEdited={JSON.stringify(typed) !== JSON.stringify(opened)}
      badge={<Check label="Enabled" {...bind('enabled')} />}
      problem={problem ?? error ?? (saved && problemAfterEdit(saved, draft))}
      onSubmit={() => !problem && submit(() => save(false))}
      buttons={
        <>
          {runLabel && (
            // Disabled until the preview is current, so that the user never agrees to an outdated count.
            <Button disabled={isBusy || !preview.isCurrent} onClick={() => submit(() => save(true))}>
              {runLabel}
            </Button>
          )}
          <Button type="submit" look="primary" disabled={Boolean(problem)}>
            {isFollowing && !id ? 'Follow' : 'Save'}
          </Button>
        </>
      }
    >
      <RuleForm
        draft={draft}
        conditions={conditions}
        bind={bind}
        saved={saved}
        matched={preview.value?.rows[0]?.title}
      />
      <section className="matches" aria-label="What it would catch" aria-busy={!preview.isCurrent}>
        <Matches
          preview={problem ? undefined : preview.value}
          obstacle={unreadable ? 'unreadable' : problem ? 'failed' : null}
          onMore={() => preview.isCurrent && setLimit(limit * 2)}
        />
      </section>
    </Dialog>
  )
}
