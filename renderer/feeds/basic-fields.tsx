import type { ReactNode } from 'react'
import { type FeedDraft, MAX_REFRESH_MINUTES, MIN_REFRESH_MINUTES, refreshMinutesSchema } from '../../shared/model/feed'
import { useSettings } from '../settings/settings-store'
import { Check, NumberField, TextField } from '../ui/fields'
import { FeedFolderField } from './feed-folder-field'

type Basics = Pick<FeedDraft, 'name' | 'folder' | 'refreshMinutes' | 'enabled'>

interface Props {
  /** Only a saved feed can be switched off. */
  isSaved: boolean
  /** The name that a new feed gets if left blank. */
  defaultName: string
  isFirst?: boolean
  value: Basics
  onChange(changes: Partial<Basics>): void
}

export const INTERVAL_PROBLEM = `A whole number from ${MIN_REFRESH_MINUTES} to ${MAX_REFRESH_MINUTES}`

export function isIntervalWrong({ refreshMinutes }: Pick<Basics, 'refreshMinutes'>): boolean {
  return refreshMinutes !== null && !refreshMinutesSchema.safeParse(refreshMinutes).success
}

/** What every kind of feed has: a name, a folder and a schedule. */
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
          problem={isIntervalWrong(value) ? INTERVAL_PROBLEM : null}
          value={value.refreshMinutes}
          onChange={(refreshMinutes) => onChange({ refreshMinutes })}
        />
      </div>
      <FeedFolderField value={value.folder} onChange={(folder) => onChange({ folder })} />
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
