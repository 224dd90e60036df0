import { type ReactNode, useState } from 'react'
import { CLIENT_TYPE_NAMES, CLIENT_TYPES, type ClientDraft, type ClientView } from '../../shared/model/client'
import { call } from '../app/bridge'
import { CertificateOffer } from '../settings/certificates'
import { ConnectionDialog } from '../settings/connection-dialog'
import { Button } from '../ui/button'
import { useSubmission } from '../ui/dialog'
import { Folded, FolderField, SelectField, TextField } from '../ui/fields'
import { useConnectionTest } from './connection-test'
import { PathMappings } from './path-mappings'

/** Without a password, the saved one stays. */
type Draft = Omit<ClientDraft, 'password'> & { password?: string }

const BLANK: Draft = { name: '', type: 'qbittorrent', url: '', user: '' }
const ADDRESSES = {
  qbittorrent: { placeholder: 'http://localhost:8080', hint: 'Switch on its Web UI, in Options → Web UI' },
  transmission: { placeholder: 'http://localhost:9091', hint: 'Allow remote access, in Preferences → Remote' },
}

export function ClientDialog({ saved }: { saved?: ClientView }): ReactNode {
  const [draft, setDraft] = useState<Draft>(saved ?? BLANK)
  const { error, submit, clearError } = useSubmission()
  const { type, url, user, password } = draft
  const pathMappings = draft.pathMappings?.filter(({ from, to }) => from || to)
  const client = { ...draft, pathMappings, name: draft.name || CLIENT_TYPE_NAMES[type] }
  const test = useConnectionTest('clients.test', { name: saved?.name, changes: client })
  function change(changes: Partial<Draft>): void {
    setDraft({ ...draft, ...changes })
    clearError()
  }
  const save = (): Promise<ClientView> =>
    saved ? call('clients.edit', { name: saved.name, changes: client }) : call('clients.add', { client })

  return (
    <ConnectionDialog noun="client" isSaved={Boolean(saved)} problem={error} onSubmit={() => submit(save)}>
      <div className="pair">
        <TextField
          label="Name"
          data-first
          placeholder={CLIENT_TYPE_NAMES[type]}
          value={draft.name}
          onChange={(name) => change({ name })}
        />
        <SelectField
          label="Kind"
          value={type}
          options={CLIENT_TYPES.map((one) => [one, CLIENT_TYPE_NAMES[one]])}
          onChange={(type) => change({ type })}
        />
      </div>
      {type === 'folder' ? (
        <FolderField
          label="Folder"
          hint="Weir leaves .torrent and .magnet files here"
          value={url}
          onChange={(url) => change({ url })}
        />
      ) : (
        <>
          <TextField label="Address" {...ADDRESSES[type]} value={url} onChange={(url) => change({ url })} />
          <div className="pair">
            <TextField label="User name" value={user} onChange={(user) => change({ user })} />
            <TextField
              label="Password"
              type="password"
              placeholder={saved?.hasPassword && password === undefined ? 'Unchanged' : ''}
              hint="Kept on this computer alone"
              value={password ?? ''}
              onChange={(password) => change({ password })}
            />
          </div>
          <PathMappings value={draft.pathMappings ?? []} onChange={(pathMappings) => change({ pathMappings })} />
          {type === 'qbittorrent' && (
            <Folded summary="A proxy in front of it asks for another login" startsOpen={Boolean(saved?.proxyUser)}>
              <div className="pair">
                <TextField
                  label="Proxy’s user"
                  value={draft.proxyUser ?? ''}
                  onChange={(proxyUser) => change({ proxyUser })}
                />
                <TextField
                  label="Proxy’s password"
                  type="password"
                  placeholder={saved?.proxyUser && draft.proxyPassword === undefined ? 'Unchanged' : ''}
                  value={draft.proxyPassword ?? ''}
                  onChange={(proxyPassword) => change({ proxyPassword })}
                />
              </div>
            </Folded>
          )}
        </>
      )}
      <div className="row">
        <Button onClick={test.run}>Test connection</Button>
        <div className="grow">{test.outcome}</div>
      </div>
      <CertificateOffer address={url} onAccepted={test.run} />
    </ConnectionDialog>
  )
}
