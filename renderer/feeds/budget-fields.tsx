import type { ReactNode } from 'react'
import { formatSize } from '../../shared/util/units'
import { Folded, NumberField } from '../ui/fields'

export function BudgetFields({ value, onChange }: { value: number; onChange(bytes: number): void }): ReactNode {
  return (
    <Folded summary={value > 0 ? `Weekly budget: ${formatSize(value)}` : 'Weekly budget'}>
      <NumberField
        label="Rules take at most"
        quantity="size"
        placeholder="No limit"
        hint="In any seven days, such as 50 GB. What does not fit waits its turn"
        value={value === 0 ? null : value}
        onChange={(bytes) => onChange(bytes ?? 0)}
      />
    </Folded>
  )
}
