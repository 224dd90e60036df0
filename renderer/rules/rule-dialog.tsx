import { type ReactNode, useMemo, useState } from 'react'
import { type RuleDraft, ruleDraftSchema } from '../../shared/model/rule'
import { problemOf, readConditions, takesEverything } from '../../shared/rules/compile'
import { summariseRun } from '../../shared/rules/summary'
import { call } from '../app/bridge'
import { confirm } from '../app/dialogs'
import { useLive } from '../app/live'
import { attempt, showToast } from '../app/toasts'
import { Button } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { Check } from '../ui/fields'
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

export function RuleDialog({ id, start }: { id?: string; start?: Partial<RuleDraft> }): ReactNode {
  const saved = useRules((rules) => rules?.find((rule) => rule.id === id))
  const [draft, setDraft] = useState(() => ruleDraftSchema.parse({ ...saved, ...start }))
  const [limit, setLimit] = useState(ROWS_AT_A_TIME)
  const { isBusy, error, submit, clearError } = useSubmission()
  const conditions = useMemo(() => readConditions(draft), [draft])
  const bind: Bind = (key) => ({
    value: draft[key],
    onChange(value) {
      setDraft((before) => ({ ...before, [key]: value }))
      setLimit(ROWS_AT_A_TIME)
      clearError()
    },
  })

  const unreadable =
    problemOf(conditions) ?? (Object.values(draft).some(Number.isNaN) ? 'A number does not read' : null)
  // The name matters to the preview only through the save folder, so otherwise typing it asks for no new preview.
  const question = [{ ...draft, name: draft.saveTo && draft.name }, limit]
  const preview = useLive(
    ['articles', 'rules', 'settings'],
    question,
    unreadable ? null : () => call('rules.preview', { id, rule: draft, limit, quick: true }),
  )
  const problem = unreadable ?? (preview.isCurrent ? preview.error : null)
  const backlog = (draft.enabled && !problem && preview.value?.wouldAdd?.count) || 0

  async function save(andAdd: boolean): Promise<boolean> {
    const rule = {
      ...draft,
      name: draft.name.trim() || draft.mustContain.trim() || 'Everything',
      preferences: draft.preferences.filter((line) => line.trim()),
    }
    // Only running an expression shows that it is too slow, so it is run here if Save comes before the preview.
    if (rule.useRegex && !preview.isCurrent) await call('rules.preview', { id, rule, limit: 1, quick: true })
    if (rule.enabled && rule.feeds.length === 0) {
      if (!(await confirmWidening())) return false
      rule.feeds = 'all'
    }
    if (rule.enabled && takesEverything(rule) && !(await confirmTakingEverything())) return false
    const stored = await (id ? call('rules.edit', { id, changes: rule }) : call('rules.add', { rule }))
    if (andAdd) attempt(call('rules.run', { id: stored.id }).then((summary) => showToast(summariseRun(summary))))
    return true
  }

  return (
    <Dialog
      title={id ? 'Edit rule' : 'New rule'}
      size="full"
      badge={<Check label="Enabled" {...bind('enabled')} />}
      problem={problem ?? error ?? (draft.enabled ? null : saved?.problem)}
      onSubmit={() => !problem && submit(() => save(false))}
      buttons={
        <>
          {backlog > 0 && (
            // Disabled until the preview is current, so that the user never agrees to an outdated count.
            <Button disabled={isBusy || !preview.isCurrent} onClick={() => submit(() => save(true))}>
              Save and add {backlog.toLocaleString('en')}
            </Button>
          )}
          <Button type="submit" look="primary" disabled={Boolean(problem)}>
            Save
          </Button>
        </>
      }
    >
      <RuleForm draft={draft} conditions={conditions} bind={bind} saved={saved} />
      <section className="matches" aria-label="What it would catch" aria-busy={!preview.isCurrent}>
        <Matches
          preview={problem ? undefined : preview.value}
          onMore={() => preview.isCurrent && setLimit(limit * 2)}
        />
      </section>
    </Dialog>
  )
}
