import { join } from 'node:path'
import type { Settings } from '../../../shared/model/settings'
import type { NetworkOptions } from './protocol'

const DHT_BOOTSTRAP = ['dht.libtorrent.org:25401', 'dht.transmissionbt.com:6881', 'router.bt.ouinet.work:6881']

/** What the engine's process is started with, as far as the settings say. */
export function networkOptions(settings: Settings, configDir: string): Omit<NetworkOptions, 'binding' | 'utp'> {
  const { dht, lsd, portForwarding, torrentPort, torrentProxy, requireEncryption } = settings
  return {
    proxy: torrentProxy,
    dht,
    dhtBootstrap: DHT_BOOTSTRAP,
    dhtNodesPath: join(configDir, 'dht-nodes.txt'),
    lsd,
    portForwarding,
    torrentPort,
    requireEncryption,
  }
}
