import type { ReactNode } from 'react'
import { useSettings } from '../settings/settings-store'
import { SelectField } from '../ui/fields'

export function CategoryField({ value, onChange }: { value: string; onChange(category: string): void }): ReactNode {
  const names = new Set(['', ...useSettings((settings) => settings.categories).map(({ name }) => name), value])
  return (
    <SelectField
      label="Category"
      value={value}
      onChange={onChange}
      options={[...names].map((name) => [name, name || 'None'])}
    />
  )
}
