import * as z from 'zod'
import type { Scale } from '../util/numbers'
import { GIB } from '../util/units'
import { sortKeySchema } from './article'
import { refreshMinutesSchema } from './feed'
import { librarySettingsSchema } from './library'
import { entryFiltersSchema } from './pipe-filter'
import { webAddressSchema } from './web'

const limit = z.number().min(0, 'cannot be negative')
const port = z.int().min(0).max(65535)

/** Preferences that make sense on any machine: the only ones that sync. */
export const portableSchema = z.object({
  refreshMinutes: refreshMinutesSchema.default(30),
  autoDownload: z.boolean().default(false),
  /** The Add dialog's default. */
  addPaused: z.boolean().default(false),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  notifications: z.boolean().default(true),
  /** Seeding stops at this ratio, or after this long. Null is no limit. */
  seedRatio: limit.nullable().default(null),
  seedMinutes: limit.nullable().default(null),
})
export type PortableSettings = z.infer<typeof portableSchema>

export const layoutSchema = z.object({
  feedsWidth: z.number().default(240),
  collapsedFolders: z.array(z.string()).default([]),
  readerHeight: z.number().default(260),
  detailsHeight: z.number().default(220),
  columns: z.record(z.string(), z.number()).default({}),
  sort: sortKeySchema.default('date'),
  descending: z.boolean().default(true),
  groupEpisodes: z.boolean().default(false),
})
export type Layout = z.infer<typeof layoutSchema>

export const machineSchema = z.object({
  /** Blank is the system's Downloads folder. */
  downloadDir: z.string().trim().default(''),
  ...librarySettingsSchema.shape,
  categories: z.array(z.object({ name: z.string().trim().min(1), folder: z.string().trim() })).default([]),
  /** Words that rule a title out for every rule. */
  exclusions: z.string().default(''),
  /** For all feeds. They name programs, so they must never sync. */
  pipeFilters: entryFiltersSchema.default([]),
  pipeTimeoutSeconds: z.number().positive('must be more than 0').max(3600).default(20),
  dht: z.boolean().default(true),
  lsd: z.boolean().default(true),
  portForwarding: z.boolean().default(true),
  /** Peers that will not encrypt are refused. */
  requireEncryption: z.boolean().default(false),
  /** 0 lets the system choose. */
  torrentPort: port.default(0),
  /** The only interface that the built-in engine may use. Blank is any. It need not exist now. */
  networkInterface: z.string().trim().default(''),
  /** A SOCKS5 proxy for all of the built-in engine's traffic. Blank is none. */
  torrentProxy: z.string().trim().default(''),
  /** In KiB a second; 0 is no limit. */
  downloadLimit: limit.default(0),
  uploadLimit: limit.default(0),
  maxActiveDownloads: z.int().min(1).default(5),
  maxActiveSeeds: z.int().min(0).default(20),
  /** In bytes. A download that would leave less on its disk waits. 0 is no limit. */
  minFreeSpace: limit.default(GIB),
  /** Off, the built-in engine makes no connection: transfers wait. */
  engineEnabled: z.boolean().default(true),
  /** Null is the built-in engine. */
  defaultClient: z.string().nullable().default(null),
  /** Serves the feeds that Weir makes to other readers. Any address but loopback needs the token. */
  publish: z.boolean().default(false),
  publishHost: z.string().trim().default('127.0.0.1'),
  publishPort: port.default(8377),
  publishToken: z.string().trim().default(''),
  /** Serves the window to browsers, once there is a password. */
  web: z.boolean().default(false),
  webHost: z.string().trim().default('127.0.0.1'),
  webPort: port.default(8378),
  /** What people type to reach it by a name or through a reverse proxy, as in https://nas.example/weir/. */
  webAddress: webAddressSchema.default(''),
  /** PEM files. With both, it speaks HTTPS. */
  webCertificate: z.string().trim().default(''),
  webKey: z.string().trim().default(''),
  /** Where a browser may save, besides the folders that the other settings name. */
  webFolders: z.array(z.string().trim().min(1)).default([]),
  syncFolder: z.string().trim().default(''),
  keepRunning: z.boolean().default(false),
  startAtLogin: z.boolean().default(false),
  layout: layoutSchema.prefault({}),
  window: z
    .object({ x: z.number(), y: z.number(), width: z.number(), height: z.number(), maximized: z.boolean() })
    .nullable()
    .default(null),
})
export type MachineSettings = z.infer<typeof machineSchema>

export type Settings = PortableSettings & MachineSettings

export function scaleOf(key: keyof Settings): Scale {
  return key === 'seedRatio' || key === 'pipeTimeoutSeconds' ? 'small' : 'large'
}

/** What to do while the built-in engine is off. */
export const ENGINE_CHOICES =
  'Choose another client in Settings → Clients (“weir client add”), or switch it on in Settings → Network, where it can be held to a VPN’s interface or a SOCKS5 proxy (“weir config set engineEnabled true”)'
export const ENGINE_OFF = `The built-in engine is switched off. ${ENGINE_CHOICES}`

/** How rules and the command name the built-in engine among the clients. */
export const BUILT_IN = 'built-in'
