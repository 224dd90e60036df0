import type { ReactNode } from 'react'
import { QUERY, searchUrlSchema, searchWayOf } from '../../shared/model/search'
import { Check, Folded, TextField } from '../ui/fields'

interface Props {
  /** The feed's own address. */
  url: string
  value: string | null
  onChange(value: string | null): void
}

export function SearchFields({ url, value, onChange }: Props): ReactNode {
  const own = searchWayOf({ url: url.trim(), searchUrl: null })
  const proposed = own?.kind === 'address' ? own.template : ''
  const problem = value ? searchUrlSchema.safeParse(value).error?.issues[0]?.message : undefined
  const isOn = value === null ? own !== null : value !== ''
  return (
    <Folded summary={isOn ? 'Search: on' : 'Search'} startsOpen={Boolean(value)}>
      {own?.kind === 'indexer' && !value ? (
        <Check
          label="Search this indexer"
          hint="A Torznab feed needs no search address"
          value={isOn}
          onChange={(on) => onChange(on ? null : '')}
        />
      ) : (
        <TextField
          label="Search address"
          placeholder={`https://example.org/rss?q=${QUERY}`}
          hint={
            value === null && proposed
              ? 'Proposed from the feed’s address. Blank is no search.'
              : `With ${QUERY} where the words go`
          }
          problem={problem && `It ${problem}`}
          value={value ?? proposed}
          onChange={onChange}
        />
      )}
    </Folded>
  )
}
