import { type ReactNode, useState } from 'react'
import type { WebSession, WebStatus } from '../../shared/model/web'
import { messageOf } from '../../shared/util/errors'
import { bridge, call } from '../app/bridge'
import { useLive } from '../app/live'
import { attempt, showToast } from '../app/toasts'
import { useConnection } from '../browser/connection'
import { signOut } from '../browser/sign-in'
import { Button } from '../ui/button'
import { TextField } from '../ui/fields'
import { withTilde } from '../ui/home'
import { ProblemWithRetry } from '../ui/notes'
import { Section, SettingNumber, SettingSwitch, SettingText } from './setting-fields'
import { changeSettings, useSettings } from './settings-store'

function PasswordField({ hasPassword }: WebStatus): ReactNode {
  const [password, setPassword] = useState('')
  const [problem, setProblem] = useState<string | null>(null)
  async function save(): Promise<void> {
    try {
      await call('web.setPassword', { password })
      setPassword('')
      showToast('The password is set')
    } catch (error) {
      setProblem(messageOf(error).replace('password: ', 'It '))
    }
  }
  return (
    <TextField
      label={hasPassword ? 'New password' : 'Password'}
      type="password"
      hint={hasPassword ? 'Changing it signs every browser out' : 'Every browser has to give it, on this computer too'}
      problem={problem}
      value={password}
      onChange={(typed) => {
        setPassword(typed)
        setProblem(null)
      }}
      onKeyDown={({ key }) => key === 'Enter' && save()}
      after={
        <Button disabled={!password} onClick={save}>
          Set password
        </Button>
      }
    />
  )
}

function Serving(status: WebStatus): ReactNode {
  const { url, problem } = status
  const isOn = useSettings(({ web }) => web)
  return (
    <Section title="Web interface">
      <PasswordField {...status} />
      <SettingSwitch
        setting="web"
        label="Serve this window to browsers"
        hint={url && `${isOn ? 'It is at' : 'The flags of “weir serve” have put it at'} ${url}`}
      />
      {problem && <ProblemWithRetry onRetry={() => attempt(changeSettings({ web: true }))}>{problem}</ProblemWithRetry>}
      <div className="pair">
        <SettingText setting="webHost" label="Listen on" hint="127.0.0.1 is this computer; 0.0.0.0 is your network" />
        <SettingNumber setting="webPort" label="Port" />
      </div>
      <SettingText
        setting="webAddress"
        label="Public address"
        placeholder="None"
        hint="Needed to reach it by another name, or through a reverse proxy: https://nas.example/weir/"
      />
      <div className="pair">
        <SettingText
          setting="webCertificate"
          label="Certificate file"
          placeholder="None"
          hint="With its key, for HTTPS"
        />
        <SettingText setting="webKey" label="Key file" placeholder="None" />
      </div>
    </Section>
  )
}

function Folders(): ReactNode {
  const folders = useSettings((settings) => settings.webFolders)
  async function add(): Promise<void> {
    const folder = await call('desktop.pickFolder', { title: 'Let browsers save in' })
    if (folder && !folders.includes(folder)) await changeSettings({ webFolders: [...folders, folder] })
  }
  const remove = (folder: string): void =>
    attempt(changeSettings({ webFolders: folders.filter((one) => one !== folder) }))
  return (
    <Section title="Where browsers may save">
      <p className="muted">
        They may save in the download, category and library folders, and in any that you add here.
      </p>
      {folders.map((folder) => (
        <div key={folder} className="row">
          <span className="grow clipped">{withTilde(folder)}</span>
          <Button aria-label={`Remove ${folder}`} onClick={() => remove(folder)}>
            Remove
          </Button>
        </div>
      ))}
      <div className="row">
        <Button onClick={() => attempt(add())}>Add a folder…</Button>
      </div>
    </Section>
  )
}

function SessionRow({ id, device, usedAt }: WebSession): ReactNode {
  const isThisOne = useConnection(({ greeting }) => greeting?.sessionId === id)
  return (
    <div className="row">
      <div className="grow">
        {device}
        <div className="hint">
          {isThisOne ? 'This browser' : `Last used on ${new Date(usedAt).toLocaleDateString()}`}
        </div>
      </div>
      <Button
        aria-label={isThisOne ? undefined : `Sign out ${device}`}
        onClick={() => attempt(isThisOne ? signOut() : call('web.endSessions', { id }))}
      >
        Sign out
      </Button>
    </div>
  )
}

export function WebPage(): ReactNode {
  const status = useLive(['settings', 'web'], null, () => call('web.status', {})).value
  if (!status) return null
  return (
    <>
      {!bridge.isBrowser && <Serving {...status} />}
      {!bridge.isBrowser && <Folders />}
      <Section title="Signed in">
        {status.sessions.map((session) => (
          <SessionRow key={session.id} {...session} />
        ))}
        {status.sessions.length === 0 && <p className="muted">No browser is signed in.</p>}
        {bridge.isBrowser && <p className="muted">To change the password, run “weir web password” where Weir runs.</p>}
      </Section>
    </>
  )
}
