import type { ReactNode } from 'react'
import { mayCall, maySee } from '../app/access'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { attempt, showToast } from '../app/toasts'
import { Button } from '../ui/button'
import { SelectField } from '../ui/fields'
import { ProblemWithRetry } from '../ui/notes'
import { CertificatesSection } from './certificates'
import { Section, SettingFolder, SettingNumber, SettingSwitch, SettingText } from './setting-fields'
import { changeSettings, useSettings } from './settings-store'
import { VpnSection } from './vpn-section'

function PublishingProblem(): ReactNode {
  const problem = useLive(['settings'], null, () => call('settings.publishing', {})).value?.problem
  return (
    problem && <ProblemWithRetry onRetry={() => attempt(changeSettings({ publish: true }))}>{problem}</ProblemWithRetry>
  )
}

export function NetworkPage(): ReactNode {
  return (
    <>
      <Section title="Built-in engine">
        <SettingSwitch
          setting="engineEnabled"
          label="Use the built-in engine"
          hint="Off, it makes no connection and its transfers wait."
        />
        <div className="pair">
          <SettingNumber
            setting="downloadLimit"
            label="Download limit"
            unit="KB/s"
            placeholder="No limit"
            blankIsZero
          />
          <SettingNumber setting="uploadLimit" label="Upload limit" unit="KB/s" placeholder="No limit" blankIsZero />
        </div>
      </Section>
      {maySee('networkInterface') && <VpnSection />}
      <Section title="Finding peers">
        <SettingSwitch
          setting="dht"
          label="DHT"
          hint="Finds peers without a tracker. Never used for a private torrent."
        />
        <SettingSwitch
          setting="lsd"
          label="Local discovery"
          hint="Finds peers on your own network. Never used for a private torrent."
        />
        <SettingSwitch
          setting="requireEncryption"
          label="Require encryption"
          hint="Peers that will not encrypt are turned away, so fewer are found."
        />
        <SettingSwitch
          setting="portForwarding"
          label="Port forwarding"
          hint="Asks your router to let peers in (UPnP and NAT-PMP)"
        />
        <div className="pair">
          <SettingNumber setting="torrentPort" label="Port" placeholder="Any free one" blankIsZero />
        </div>
      </Section>
      <CertificatesSection />
      <Section title="Publishing">
        <SettingSwitch
          setting="publish"
          label="Publish feeds"
          hint="Lets other readers subscribe to the feeds that Weir makes"
        />
        {mayCall('settings.publishing') && <PublishingProblem />}
        <div className="pair">
          <SettingText setting="publishHost" label="Publishing address" hint="127.0.0.1 is this computer alone" />
          <SettingNumber setting="publishPort" label="Publishing port" />
        </div>
        <SettingText
          setting="publishToken"
          label="Token"
          hint="Needed for any other address. Readers send it as ?token="
        />
      </Section>
    </>
  )
}

async function handleMagnets(): Promise<void> {
  if (await call('desktop.handleMagnets', {})) showToast('Magnet links now open in Weir')
  else showToast('The system refused. Choose Weir for magnet links in its own settings.', 'error')
}

export function AppearancePage(): ReactNode {
  const theme = useSettings((settings) => settings.theme)
  return (
    <>
      <Section title="Appearance">
        <div className="pair">
          <SelectField
            label="Theme"
            value={theme}
            options={[
              ['system', 'Follow the system'],
              ['light', 'Light'],
              ['dark', 'Dark'],
            ]}
            onChange={(theme) => attempt(changeSettings({ theme }))}
          />
        </div>
        <SettingSwitch setting="notifications" label="Notifications" hint="When torrents are added, finish or fail" />
      </Section>
      {maySee('keepRunning') && (
        <Section title="Desktop">
          <SettingSwitch
            setting="keepRunning"
            label="Keep running when the window is closed"
            hint="Feeds and transfers carry on; the tray icon brings the window back"
          />
          <SettingSwitch setting="startAtLogin" label="Start at login" />
          <div className="row">
            <Button onClick={() => attempt(handleMagnets())}>Open magnet links with Weir</Button>
          </div>
        </Section>
      )}
    </>
  )
}

export function SyncPage(): ReactNode {
  const isSyncing = useSettings((settings) => settings.syncFolder !== '')
  return (
    <Section title="Sync">
      <p className="muted">
        Choose a folder that a file-sync tool shares, and the same one in Weir on your other computers.
      </p>
      <SettingFolder setting="syncFolder" label="Sync folder" placeholder="Not syncing" />
      {isSyncing && (
        <div className="row">
          <Button onClick={() => attempt(changeSettings({ syncFolder: '' }))}>Stop syncing</Button>
        </div>
      )}
      <p>
        <strong>What syncs:</strong> the refresh interval, the auto-download switch, the Add dialog’s default, seeding
        limits, the theme and notifications.
      </p>
      <p>
        <strong>What never does:</strong> feeds, articles, rules, folders, network settings and anything secret.
      </p>
    </Section>
  )
}
