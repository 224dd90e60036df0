import type { ReactNode } from 'react'
import { Check, Folded, NumberField } from '../ui/fields'
import { type FormProps, limit } from './form-props'

export function LimitFields({ draft, bind }: FormProps): ReactNode {
  return (
    <Folded summary="Freeleech and daily limit" startsOpen={draft.freeleechOnly || draft.maxPerDay > 0}>
      <Check
        label="Freeleech only"
        hint="An article waits until its feed says that it is free"
        {...bind('freeleechOnly')}
      />
      <NumberField
        label="Most a day"
        placeholder="No limit"
        hint="In any 24 hours. The rest wait their turn, oldest first"
        problem={draft.maxPerDay % 1 > 0 ? 'Type a whole number' : null}
        {...limit(bind('maxPerDay'))}
      />
    </Folded>
  )
}
