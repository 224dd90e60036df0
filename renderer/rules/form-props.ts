import type { RuleDraft } from '../../shared/model/rule'
import type { Conditions } from '../../shared/rules/compile'

export type Bind = <Key extends keyof RuleDraft>(
  key: Key,
) => { value: RuleDraft[Key]; onChange(value: RuleDraft[Key]): void }

export interface FormProps {
  draft: RuleDraft
  conditions: Conditions
  bind: Bind
}

/** For a limit where blank and 0 both mean none. */
export function limit({ value, onChange }: { value: number; onChange(value: number): void }): {
  value: number | null
  onChange(value: number | null): void
} {
  return { value: value === 0 ? null : value, onChange: (next) => onChange(next ?? 0) }
}
