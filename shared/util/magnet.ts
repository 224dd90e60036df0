const BASE32 = 'abcdefghijklmnopqrstuvwxyz234567'

export function isMagnet(link: string): boolean {
  return /^magnet:\?/i.test(link)
}

export function isWebLink(link: string): boolean {
  return /^https?:\/\//i.test(link)
}

/** Lower-case hex for 40 hex or 32 base32 characters; null for anything else. */
export function readInfoHash(text: string): string | null {
  const hash = text.trim().toLowerCase()
  if (/^[a-f\d]{40}$/.test(hash)) return /^0+$/.test(hash) ? null : hash
  if (!/^[a-z2-7]{32}$/.test(hash)) return null
  const value = [...hash].reduce((sum, letter) => sum * 32n + BigInt(BASE32.indexOf(letter)), 0n)
  return value.toString(16).padStart(40, '0')
}

export function infoHashOfMagnet(magnet: string): string | null {
  return readInfoHash(/[?&]xt(?:\.\d+)?=urn(?::|%3a)btih(?::|%3a)([a-z\d]+)/i.exec(magnet)?.[1] ?? '')
}

/** The hash of a BitTorrent v2 magnet, cut to the length by which clients list it. */
export function v2HashOfMagnet(magnet: string): string | null {
  return /[?&]xt=urn:btmh:1220([a-f\d]{40})[a-f\d]{24}/i.exec(magnet)?.[1]?.toLowerCase() ?? null
}

export function magnetParameters(magnet: string): URLSearchParams {
  return new URLSearchParams(magnet.slice(magnet.indexOf('?')))
}

export function trackersOfMagnet(magnet: string): string[] {
  const trackers = [...magnetParameters(magnet)].flatMap(([name, value]) => (/^tr(\.\d+)?$/.test(name) ? value : []))
  return [...new Set(trackers)]
}

export function buildMagnet(infoHash: string, name: string): string {
  const readable = name.replace(/\p{Surrogate}/gu, '')
  return `magnet:?xt=urn:btih:${infoHash}${readable && `&dn=${encodeURIComponent(readable)}`}`
}

export function withTrackers(magnet: string, trackers: string[]): string {
  return magnet + trackers.map((tracker) => `&${new URLSearchParams({ tr: tracker })}`).join('')
}
