import type { ReactNode } from 'react'

interface Props<Scope extends string, Item> {
  /** Each scope's label, and the test for what it lists. */
  scopes: Record<Scope, (item: Item) => boolean>
  items: Item[] | null | undefined
  value: Scope
  onChange(scope: Scope): void
}

/** The buttons that narrow a list, each with the number of items that it would leave. */
export function ScopeTabs<Scope extends string, Item>({
  scopes,
  items,
  value,
  onChange,
}: Props<Scope, Item>): ReactNode {
  return (Object.keys(scopes) as Scope[]).map((one) => (
    <button key={one} type="button" className="tab" aria-pressed={one === value} onClick={() => onChange(one)}>
      {one} <span className="muted figures">{items?.filter(scopes[one]).length.toLocaleString('en')}</span>
    </button>
  ))
}
