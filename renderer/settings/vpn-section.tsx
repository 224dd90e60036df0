import { type ReactNode, useId, useState } from 'react'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { Section, SettingText } from './setting-fields'
import { useSettings } from './settings-store'

export function VpnSection(): ReactNode {
  const listId = useId()
  const chosen = useSettings((settings) => settings.networkInterface)
  const [looks, setLooks] = useState(0)
  const connected = useLive([], [chosen, looks], () => call('settings.interfaces', {})).value ?? []
  const addresses = connected.find(({ name }) => name === chosen)?.addresses.join(', ')
  const state = addresses ? `Connected, as ${addresses}` : 'Not connected now, so transfers wait'
  return (
    <Section title="VPN and proxy">
      <SettingText
        setting="networkInterface"
        label="Network interface"
        placeholder="Any"
        list={listId}
        onFocus={() => setLooks(looks + 1)}
        hint={chosen ? state : 'Pick your VPN’s, or type its name. Transfers use no other, and wait while it is away.'}
      />
      <datalist id={listId}>
        {connected.map(({ name, addresses }) => (
          <option key={name} value={name} label={addresses.join(', ')} />
        ))}
      </datalist>
      <SettingText
        setting="torrentProxy"
        label="SOCKS5 proxy"
        placeholder="socks5://user:password@host:1080"
        hint="With a proxy, the DHT, UDP trackers, µTP and incoming connections are off"
      />
      <p className="muted">
        Either one switches local discovery and port forwarding off. Neither covers feeds and their .torrent files.
      </p>
    </Section>
  )
}
