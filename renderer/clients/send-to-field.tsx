import type { ReactNode } from 'react'
import { BUILT_IN } from '../../shared/model/settings'
import { useSettings } from '../settings/settings-store'
import { SelectField } from '../ui/fields'
import { useClients } from './clients-store'

export function labelOf(name: string): string {
  return name === BUILT_IN ? 'The built-in engine' : name
}

/** Null is the default client. Not shown while there is nothing to choose from. */
export function SendToField({
  value,
  onChange,
}: {
  value: string | null
  onChange(client: string | null): void
}): ReactNode {
  const clients = useClients()
  const defaultClient = useSettings((settings) => settings.defaultClient)
  if (clients.length === 0 && value === null) return null
  const name = value ?? defaultClient ?? BUILT_IN
  const chosen = clients.find((client) => client.name === name)
  const names = new Set([BUILT_IN, ...clients.map((client) => client.name), value ?? BUILT_IN])
  return (
    <SelectField
      label="Send to"
      value={value ?? ''}
      hint={chosen?.type === 'folder' && 'A watch folder gets the torrent alone: its client chooses the rest'}
      problem={chosen || name === BUILT_IN ? chosen?.problem : `There is no client named “${name}”`}
      options={[
        ['', `The default (${defaultClient ?? 'built-in engine'})`],
        ...[...names].map((one): [string, string] => [one, labelOf(one)]),
      ]}
      onChange={(client) => onChange(client || null)}
    />
  )
}

/** Whether this choice sends torrents to another client, and not to the built-in engine. */
export function useIsElsewhere(client: string | null): boolean {
  return (useSettings((settings) => client ?? settings.defaultClient) ?? BUILT_IN) !== BUILT_IN
}
