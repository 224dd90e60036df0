import { type ReactNode, useState } from 'react'
import { EPISODE_FIELDS, FILM_FIELDS } from '../../shared/model/library'
import { ruleDraftSchema } from '../../shared/model/rule'
import { messageOf } from '../../shared/util/errors'
import { ForSetting } from '../app/access'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { attempt } from '../app/toasts'
import { Section, SettingFolder, SettingText } from '../settings/setting-fields'
import { changeSettings, useSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { SelectField } from '../ui/fields'
import { withTilde } from '../ui/home'
import { LibraryEntries } from './library-entries'

const SERVERS = {
  jellyfin: { address: 'http://localhost:8096', token: 'API key', hint: 'From its Dashboard → API Keys' },
  plex: { address: 'http://localhost:32400', token: 'Token', hint: 'Your X-Plex-Token' },
}

function PatternField(props: { setting: 'episodePattern' | 'filmPattern'; label: string; title: string }): ReactNode {
  const { setting, label, title } = props
  const fields = (setting === 'filmPattern' ? FILM_FIELDS : EPISODE_FIELDS).map((field) => `{${field}}`).join(' ')
  const { value } = useLive(['settings'], title, () =>
    call('library.example', { rule: ruleDraftSchema.parse({}), title }),
  )
  const hint = (
    <>
      {value && <div>Such as {withTilde(value)}</div>}
      It may use {fields}
    </>
  )
  return <SettingText setting={setting} label={label} hint={hint} />
}

function MediaServer(): ReactNode {
  const kind = useSettings((settings) => settings.mediaServer)
  const [outcome, setOutcome] = useState<{ text: string; isBad: boolean } | null>(null)
  const rescan = (): Promise<void> =>
    call('library.rescan', {}).then(
      () => setOutcome({ text: 'It is rescanning', isBad: false }),
      (error) => setOutcome({ text: messageOf(error), isBad: true }),
    )
  return (
    <Section title="Media server">
      <ForSetting setting="mediaServer">
        <SelectField
          label="Tell it to rescan"
          value={kind}
          options={[
            ['none', 'None'],
            ['jellyfin', 'Jellyfin'],
            ['plex', 'Plex'],
          ]}
          onChange={(mediaServer) => attempt(changeSettings({ mediaServer }))}
        />
      </ForSetting>
      {kind !== 'none' && (
        <>
          <div className="pair">
            <SettingText setting="mediaServerUrl" label="Address" placeholder={SERVERS[kind].address} />
            <SettingText setting="mediaServerToken" label={SERVERS[kind].token} hint={SERVERS[kind].hint} />
          </div>
          <div className="row">
            <Button onClick={rescan}>Rescan now</Button>
            <output className={outcome?.isBad ? 'grow bad' : 'grow muted'}>{outcome?.text}</output>
          </div>
        </>
      )}
    </Section>
  )
}

export function LibraryPage(): ReactNode {
  const hasLibrary = useSettings((settings) => settings.libraryDir !== '')
  const { value: entries = [] } = useLive(['library'], null, () => call('library.list', { unplacedOnly: true }))
  const left = entries.filter(({ reason }) => reason)
  return (
    <>
      <Section title="Library">
        <SettingFolder
          setting="libraryDir"
          label="Library folder"
          placeholder="None"
          hint="Finished episodes and films appear here under names that players can read, while they go on seeding"
        />
        <SettingFolder
          setting="filmLibraryDir"
          label="Folder for films"
          placeholder={hasLibrary ? 'The same' : 'None'}
        />
        <PatternField setting="episodePattern" label="Name of an episode" title="Show.S02E04.1080p.WEB-GROUP" />
        <PatternField setting="filmPattern" label="Name of a film" title="Film.2031.1080p.BluRay-GROUP" />
      </Section>
      <MediaServer />
      {left.length > 0 && (
        <Section title="Not in the library">
          <LibraryEntries entries={left} />
        </Section>
      )}
    </>
  )
}
