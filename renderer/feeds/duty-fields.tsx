import type { ReactNode } from 'react'
import { type Duty, describeDuty } from '../../shared/model/seeding-duty'
import { formatDuration, MINUTE } from '../../shared/util/units'
import { Folded, NumberField } from '../ui/fields'

export function DutyFields({ value, onChange }: { value: Duty; onChange(duty: Duty): void }): ReactNode {
  const { ratio, minutes } = value
  const stated = describeDuty(value)
  return (
    <Folded summary={stated ? `Seeding duty: ${stated}` : 'Seeding duty'}>
      <p className="muted">
        No limit stops this feed’s torrents until both minimums are met. Blank follows what the feed states, and 0 means
        none.
      </p>
      <div className="pair">
        <NumberField
          label="Minimum ratio"
          quantity="small"
          placeholder="As the feed states"
          value={ratio}
          onChange={(ratio) => onChange({ ratio, minutes })}
        />
        <NumberField
          label="Minimum seeding time"
          unit="minutes"
          placeholder="As the feed states"
          hint={minutes ? formatDuration(minutes * MINUTE) : 'Three days are 4320 minutes'}
          value={minutes}
          onChange={(minutes) => onChange({ ratio, minutes })}
        />
      </div>
    </Folded>
  )
}
