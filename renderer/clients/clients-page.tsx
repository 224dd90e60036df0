import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { CLIENT_TYPE_NAMES, type ClientView } from '../../shared/model/client'
import { BUILT_IN } from '../../shared/model/settings'
import { maskUrl } from '../../shared/util/secrets'
import { mayCall, ReadOnlyUnless } from '../app/access'
import { call } from '../app/bridge'
import { confirm, openDialog } from '../app/dialogs'
import { attempt } from '../app/toasts'
import { ConnectionRow } from '../settings/connection-row'
import { Section } from '../settings/setting-fields'
import { changeSettings, useSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { SelectField } from '../ui/fields'
import { withTilde } from '../ui/home'
import { Problem } from '../ui/notes'
import { useClients } from './clients-store'
import { useConnectionTest } from './connection-test'
import { labelOf } from './send-to-field'

async function remove(name: string): Promise<void> {
  const text = 'Its torrents carry on there, and leave Weir’s list.'
  if (await confirm(`Remove ${name}?`, text, 'Remove')) await call('clients.remove', { name })
}

function ClientRow({ client }: { client: ClientView }): ReactNode {
  const { name, type, url, problem } = client
  const test = useConnectionTest('clients.test', { name })
  return (
    <ConnectionRow
      name={name}
      address={`${CLIENT_TYPE_NAMES[type]}, ${withTilde(maskUrl(url))}`}
      testLabel="Test connection"
      onTest={test.run}
      onEdit={() => openDialog({ kind: 'client', saved: client })}
      onRemove={() => remove(name)}
    >
      {problem ? <Problem>{problem}</Problem> : test.outcome}
    </ConnectionRow>
  )
}

function Clients(): ReactNode {
  const clients = useClients()
  const chosen = useSettings((settings) => settings.defaultClient) ?? BUILT_IN
  const names = new Set([BUILT_IN, ...clients.map(({ name }) => name), chosen])
  return (
    <>
      <Section title="Other clients">
        <p className="muted">
          Weir can hand torrents to qBittorrent, Transmission or a watch folder: for a private tracker or a seedbox.
        </p>
        {clients.length > 0 && (
          <ul className="boxed tall clients" aria-label="Clients">
            {clients.map((client) => (
              // An edit starts the row afresh, without the outcome of an earlier test.
              <ClientRow key={JSON.stringify([client.name, client.url, client.user])} client={client} />
            ))}
          </ul>
        )}
        <div className="row">
          <Button icon={Plus} onClick={() => openDialog({ kind: 'client' })}>
            Add client…
          </Button>
        </div>
      </Section>
      <Section title="Default">
        <div className="pair">
          <SelectField
            label="Send torrents to"
            hint="A rule or the Add dialog can choose another"
            value={chosen}
            options={[...names].map((name) => [name, labelOf(name)])}
            onChange={(name) => attempt(changeSettings({ defaultClient: name === BUILT_IN ? null : name }))}
          />
        </div>
      </Section>
    </>
  )
}

export function ClientsPage(): ReactNode {
  return (
    <ReadOnlyUnless may={mayCall('clients.edit')}>
      <Clients />
    </ReadOnlyUnless>
  )
}
