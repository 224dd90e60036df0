import { join } from 'node:path'
import type { Settings } from '../../shared/settings'

import type { Binding, NetworkOptions } from './protocol'

const DHT_BOOTSTRAP = ['dht.libtorrent.org:25401', 'dht.transmissionbt.com:6881', 'router.bt.ouinet.work:6881']

/** What the engine's process is started with. */
export function networkOptions(settings: Settings, binding: Binding | null, configDir: string): NetworkOptions {
  const { dht, lsd, portForwarding, torrentPort, torrentProxy, requireEncryption } = settings
  return {
    binding,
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
