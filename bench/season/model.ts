export const EPISODES = 12
export const ALL_EPISODES = Array.from({ length: EPISODES }, (_, index) => index + 1)
export const FEEDS = ['tv', 'anime', 'chinese'] as const

/** One torrent on a tracker, with the truth about it. */
export interface Posting {
  title: string
  at: number
  feed: (typeof FEEDS)[number]
  /** Which episodes of which followed show it holds, in the wanted resolution and language. Without it, it is unwanted. */
  holds?: { show: string; episodes: number[]; group: string; isFix?: boolean }
  /** A pack's files, in the order of its episodes. */
  files?: string[]
}

export interface InventedShow {
  name: string
  /** The title that the user follows. */
  first: string
  /** What happens to it, for the list of mistakes. */
  story: string
  /** Every name that it goes by. */
  names: string[]
  /** The regular expression that a careful user would give qBittorrent. */
  pattern: string
  postings: Posting[]
}

export interface Season {
  shows: InventedShow[]
  /** Oldest first, from long before the start. */
  postings: Posting[]
  start: number
  end: number
  offline: { from: number; to: number }
}

/** What a client was asked to download: a torrent, and of a pack the places of the ticked files if not all are. */
export interface Request {
  posting: Posting
  ticked?: number[]
}

export const pad = (number: number): string => String(number).padStart(2, '0')
