import { type ReactNode, useState } from 'react'
import { type RuleDraft, ruleDraftSchema } from '../../shared/model/rule'
import { takesEverything } from '../../shared/rules/compile'
import { summariseCaught } from '../../shared/rules/summary'
import { plural } from '../../shared/util/units'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { Button } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { SelectField } from '../ui/fields'
import { numberProblemOf } from './draft'
import type { Bind } from './form-props'
import { confirmWideRules } from './rule-actions'
import { useRules } from './rules-store'
import { SETTABLE, type SettableKey } from './settable-fields'

const OPTIONS = Object.entries(SETTABLE).map(([key, { label }]) => [key, label] as [SettableKey, string])

/** Gives one field the same value in several rules. It starts from the first rule's. */
export function ManyRulesDialog({ ids }: { ids: string[] }): ReactNode {
  const chosen = new Set(ids)
  const rules = (useRules() ?? []).filter(({ id }) => chosen.has(id))
  const [key, setKey] = useState<SettableKey>('category')
  const [draft, setDraft] = useState(() => ruleDraftSchema.parse(rules[0] ?? {}))
  const { error, submit, clearError } = useSubmission()
  const bind: Bind = (field) => ({
    value: draft[field],
    onChange(value) {
      setDraft((before) => ({ ...before, [field]: value }))
      clearError()
    },
  })

  const tidied = { ...draft, preferences: draft.preferences.filter((line) => line.trim()) }
  const changes: Partial<RuleDraft> = { [key]: tidied[key], ...(key === 'feeds' && { folders: draft.folders }) }
  const unreadable = numberProblemOf({ ...ruleDraftSchema.parse({}), ...changes })
  const caught = useLive(
    ['articles', 'rules'],
    [changes, unreadable],
    unreadable ? null : () => call('rules.countCaught', { ids, changes }),
  )
  const problem = unreadable ?? (caught.isCurrent ? caught.error : null)
  const changing = rules.filter((rule) => JSON.stringify({ ...rule, ...changes }) !== JSON.stringify(rule))

  async function save(): Promise<unknown> {
    const narrow = changing.filter((rule) => !(rule.enabled && takesEverything(rule)))
    if (!(await confirmWideRules(narrow.map((rule) => ({ ...rule, ...changes }))))) return false
    return call('rules.editMany', { ids, changes })
  }

  return (
    <Dialog
      title={`Edit ${plural(ids.length, 'rule')}`}
      size="small"
      problem={problem ?? error}
      onSubmit={() => !problem && submit(save)}
      buttons={
        <Button type="submit" look="primary" disabled={Boolean(problem)}>
          Save
        </Button>
      }
    >
      <div className="form">
        <SelectField
          label="Field"
          hint="Their other fields stay as they are"
          options={OPTIONS}
          value={key}
          onChange={(next) => {
            setKey(next)
            clearError()
          }}
        />
        <div key={key}>{SETTABLE[key].control(SETTABLE[key].label, bind)}</div>
        <p role="status" aria-busy={!caught.isCurrent}>
          {!problem &&
            `This changes ${plural(changing.length, 'rule')}. ${caught.value ? summariseCaught(caught.value) : ''}`}
        </p>
      </div>
    </Dialog>
  )
}
