import { createServer } from 'node:net'
import { machineSchema, portableSchema, type Settings } from '../../../shared/model/settings'
import type { QtSettings } from './ini'
import { restrictionsOf } from './network'

// The settings of qBittorrent's torrent session: its limits, its port and how it meets peers.

/** Each key under BitTorrent/Session, with the one under Preferences that older versions wrote instead. */
const OLD_KEYS = {
  GlobalMaxRatio: 'Bittorrent/MaxRatio',
  GlobalMaxSeedingMinutes: null,
  MaxRatioAction: 'Bittorrent/MaxRatioAction',
  ShareLimitAction: null,
  GlobalMaxInactiveSeedingMinutes: null,
  GlobalDLSpeedLimit: 'Connection/GlobalDLLimit',
  GlobalUPSpeedLimit: 'Connection/GlobalUPLimit',
  UseAlternativeGlobalSpeedLimit: 'Connection/alt_speeds_on',
  BandwidthSchedulerEnabled: 'Scheduler/Enabled',
  QueueingSystemEnabled: 'Queueing/QueueingEnabled',
  MaxActiveDownloads: 'Queueing/MaxActiveDownloads',
  MaxActiveUploads: 'Queueing/MaxActiveUploads',
  MaxActiveTorrents: 'Queueing/MaxActiveTorrents',
  Port: 'Connection/PortRangeMin',
  UseRandomPort: 'General/UseRandomPort',
  DHTEnabled: 'Bittorrent/DHT',
  LSDEnabled: 'Bittorrent/LSD',
  PeXEnabled: 'Bittorrent/PeX',
  Encryption: 'Bittorrent/Encryption',
  AnonymousModeEnabled: 'Advanced/AnonymousMode',
  IPFilteringEnabled: 'IPFilter/Enabled',
  TempPathEnabled: 'Downloads/TempPathEnabled',
}
const REQUIRE_ENCRYPTION = 1

const LABELS = {
  seedRatio: 'ratio limit',
  seedMinutes: 'seeding time in minutes',
  downloadLimit: 'download limit in KB/s',
  uploadLimit: 'upload limit in KB/s',
  maxActiveDownloads: 'number of active downloads',
  maxActiveSeeds: 'number of active seeds',
  torrentPort: 'port',
}
type Numbers = Record<keyof typeof LABELS, number | undefined>

const SCHEMAS = { ...portableSchema.shape, ...machineSchema.shape }

function keysOf(name: keyof typeof OLD_KEYS): string[] {
  return [`BitTorrent/Session/${name}`, ...(OLD_KEYS[name] ? [`Preferences/${OLD_KEYS[name]}`] : [])]
}

/** qBittorrent writes -1 for no limit. */
function unlessNegative(value: number | undefined): number | undefined {
  return value !== undefined && value >= 0 ? value : undefined
}

function numbersOf(conf: QtSettings): Numbers {
  const number = (name: keyof typeof OLD_KEYS): number | undefined => unlessNegative(conf.number(...keysOf(name)))
  const isQueueing = conf.flag(...keysOf('QueueingSystemEnabled')) !== false
  return {
    seedRatio: unlessNegative(conf.decimal(...keysOf('GlobalMaxRatio'))),
    seedMinutes: number('GlobalMaxSeedingMinutes'),
    downloadLimit: number('GlobalDLSpeedLimit') || undefined,
    uploadLimit: number('GlobalUPSpeedLimit') || undefined,
    maxActiveDownloads: isQueueing ? number('MaxActiveDownloads') : undefined,
    maxActiveSeeds: isQueueing ? number('MaxActiveUploads') : undefined,
    torrentPort: conf.flag(...keysOf('UseRandomPort')) ? undefined : number('Port') || undefined,
  }
}

/** A number comes over unless Weir cannot take it, or the user has chosen another here. */
function convertNumbers(conf: QtSettings, current: Settings, notes: string[]): Partial<Settings> {
  const settings: Partial<Settings> = {}
  for (const [key, value] of Object.entries(numbersOf(conf)) as [keyof Numbers, number | undefined][]) {
    if (value === undefined) continue
    const isChosen = current[key] !== SCHEMAS[key].parse(undefined) && current[key] !== value
    if (!SCHEMAS[key].safeParse(value).success)
      notes.push(`qBittorrent’s ${LABELS[key]} was ${value}, which Weir cannot use`)
    else if (isChosen) notes.push(`The ${LABELS[key]} stays ${current[key]}; qBittorrent’s was ${value}`)
    else settings[key] = value
  }
  return settings
}

/** The interface and the proxy come over unless the user has chosen another here. */
function convertRestrictions(conf: QtSettings, current: Settings, notes: string[]): Partial<Settings> {
  const settings: Partial<Settings> = {}
  for (const { words, key, value } of restrictionsOf(conf)) {
    if (value === null || value === current[key]) continue
    if (current[key]) notes.push(`qBittorrent was bound to ${words}. The one chosen in Settings → Network stays`)
    else settings[key] = value
  }
  return settings
}

function canListenOn(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(false))
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)))
  })
}

/** A sentence for each qBittorrent setting that was in use and that Weir lacks. */
function lossesOf(conf: QtSettings): string[] {
  const isOn = (name: keyof typeof OLD_KEYS): boolean | undefined => conf.flag(...keysOf(name))
  const isSet = (name: keyof typeof OLD_KEYS): boolean => unlessNegative(conf.number(...keysOf(name))) !== undefined
  const losses: [boolean | undefined, string][] = [
    [isOn('AnonymousModeEnabled'), 'Weir has no anonymous mode: peers and trackers see which program it is'],
    [
      isOn('IPFilteringEnabled') || conf.text('State/BannedIPs', 'Preferences/IPFilter/BannedIPs') !== '',
      'Weir has no IP filter: it connects to the addresses that qBittorrent blocked',
    ],
    [
      isOn('PeXEnabled') === false,
      'Peer exchange (PeX) was off in qBittorrent. Weir uses it, except for private torrents',
    ],
    [
      isOn('UseAlternativeGlobalSpeedLimit') || isOn('BandwidthSchedulerEnabled'),
      'Weir has no alternative speed limits, nor a schedule for them: the ordinary limits always apply',
    ],
    [
      !/^(|0|Stop)$/i.test(conf.text(...keysOf('ShareLimitAction'), ...keysOf('MaxRatioAction'))),
      'At a seeding limit Weir stops the torrent. It does not remove it or start super seeding',
    ],
    [isSet('GlobalMaxInactiveSeedingMinutes'), 'Weir has no counterpart for the limit on idle seeding'],
    [
      isOn('QueueingSystemEnabled') !== false && isSet('MaxActiveTorrents'),
      'Weir limits active downloads and active seeds, but not their total',
    ],
    [isOn('TempPathEnabled'), 'Weir has no counterpart for the folder for unfinished files'],
  ]
  return losses.flatMap(([applies, sentence]) => (applies ? sentence : []))
}

export async function convertSession(conf: QtSettings, current: Settings, notes: string[]): Promise<Partial<Settings>> {
  const settings = { ...convertNumbers(conf, current, notes), ...convertRestrictions(conf, current, notes) }
  const port = settings.torrentPort
  if (port && port !== current.torrentPort) {
    // A port in use is not imported: qBittorrent often keeps running to seed, and the engine would pick another.
    if (await canListenOn(port))
      notes.push(`Weir takes over port ${port}. If you keep using qBittorrent, give one of the two another port`)
    else {
      delete settings.torrentPort
      notes.push(
        `qBittorrent’s port, ${port}, is in use and is left out. Once it is free, set it in Settings → Network, or with “weir config set torrentPort ${port}”`,
      )
    }
  }
  if (conf.number(...keysOf('Encryption')) === REQUIRE_ENCRYPTION) settings.requireEncryption = true
  // An import may switch these ways of finding peers off, but never on.
  if (conf.flag(...keysOf('DHTEnabled')) === false) settings.dht = false
  if (conf.flag(...keysOf('LSDEnabled')) === false) settings.lsd = false
  if (conf.flag('Network/PortForwardingEnabled', 'Preferences/Connection/UPnP') === false)
    settings.portForwarding = false
  notes.push(...lossesOf(conf))
  return settings
}
