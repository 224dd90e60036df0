import * as z from 'zod'

export const CLIENT_TYPES = ['qbittorrent', 'transmission', 'folder'] as const
export type ClientType = (typeof CLIENT_TYPES)[number]

export const CLIENT_TYPE_NAMES: Record<ClientType, string> = {
  qbittorrent: 'qBittorrent',
  transmission: 'Transmission',
  folder: 'Watch folder',
}

export const clientDraftSchema = z.object({
  name: z.string().trim().max(100, 'must be at most 100 characters'),
  type: z.enum(CLIENT_TYPES, `must be one of ${CLIENT_TYPES.join(', ')}`),
  /** For a watch folder, its path. */
  url: z.string().trim(),
  user: z.string().default(''),
  password: z.string().default(''),
  /** For a web server in front of qBittorrent, when it asks for another login than qBittorrent's own. */
  proxyUser: z.string().optional(),
  proxyPassword: z.string().optional(),
  /** Folders that the client knows by one path, and this computer by another. */
  pathMappings: z.array(z.object({ from: z.string().trim().min(1), to: z.string().trim().min(1) })).optional(),
})
export type ClientDraft = z.infer<typeof clientDraftSchema>

/** A client as front ends see it. The passwords are never given out. */
export interface ClientView extends Omit<ClientDraft, 'password' | 'proxyPassword'> {
  hasPassword: boolean
  isDefault: boolean
  /** Why it was last found unusable. */
  problem: string | null
}

/** Whether a client's address is this computer's own, so that its paths are likely to be this computer's too. */
export function isOnThisComputer({ url }: { url: string }): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname)
}
