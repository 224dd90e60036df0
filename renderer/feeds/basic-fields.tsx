import type { ReactNode } from 'react'
import { type FeedDraft, MAX_REFRESH_MINUTES, MIN_REFRESH_MINUTES, refreshMinutesSchema } from '../../shared/model/feed'
import { useSettings } from '../settings/settings-store'
import { Check, NumberField, TextField } from '../ui/fields'

type Basics = Pick<FeedDraft, 'name' | 'refreshMinutes' | 'enabled'>

interface Props {
  /** Only a saved feed can be switched off. */
  isSaved: boolean
  /** The name that a new feed gets if left blank. */
  defaultName: string
  isFirst?: boolean
  value: Basics
  onChange(changes: Partial<Basics>): void
}

export function isIntervalWrong({ refreshMinutes }: Basics): boolean {
  return refreshMinutes !== null && !refreshMinutesSchema.safeParse(refreshMinutes).success
}

/** What every kind of feed has: a name and a schedule. */
export function BasicFields({ isSaved, defaultName, isFirst, value, onChange }: Props): ReactNode {
  const defaultMinutes = useSettings((settings) => settings.refreshMinutes)
  return (
    <>
      <div className="pair">
        <TextField
          label="Name"
          data-first={isFirst}
          placeholder={isSaved ? 'As it was' : defaultName}
          value={value.name}
          onChange={(name) => onChange({ name })}
        />
        <NumberField
          label="Refresh every (minutes)"
          placeholder={`${defaultMinutes}, as in Settings`}
          problem={
            isIntervalWrong(value) ? `A whole number from ${MIN_REFRESH_MINUTES} to ${MAX_REFRESH_MINUTES}` : null
          }
          value={value.refreshMinutes}
          onChange={(refreshMinutes) => onChange({ refreshMinutes })}
        />
      </div>
      {isSaved && (
        <Check
          label="Refresh this feed"
          hint="Off, it keeps its articles and rules"
          value={value.enabled}
          onChange={(enabled) => onChange({ enabled })}
        />
      )}
    </>
  )
}
