import { MIN_KEY_LENGTH, replaceKeys } from './key-shapes'
import { isMagnet } from './magnet'

export const MASK = '***'
const ADDRESS = /\b(?:(?:https?|udp|wss?|socks5h?):\/\/|magnet:\?)[^\s"'<>‘’“”]*[^\s"'<>‘’“”:,]/gi
const SECRET_NAME = /pass|key|token|secret|auth|sig|session|^(?:sid|uid|tp|pk|rk|u|pid|rss)$/i
/** A part of a path that its neighbour shows to be a key, whatever it looks like. */
const PLACED_KEY =
  /(?<=\/(?:(?:pass|rss|api|auth)[_-]?key|token|announce)\/)[\w-]{8,}|(?<=\/)[\w-]{16,}(?=\/announce(?:$|[.?/]))/gi
/** An escape is matched by itself, so that the 20 of `%20` does not pass for the start of a key. */
const RUN_OR_ESCAPE = new RegExp(`((?:[\\w+-]|%2[bf]|%3d){${MIN_KEY_LENGTH},})|%[\\da-f]{2}`, 'gi')

/** Masks the login and the parameters with a secret's name, then lets `maskRest` at the path and query. */
function maskParts(url: string, maskRest: (rest: string) => string): string {
  const [, scheme, authority, rest] = /^([a-z\d]+:\/\/)([^/?#]*)(.*)$/is.exec(url) ?? []
  if (!scheme || authority === undefined || rest === undefined) return url
  const named = rest.replace(/(?<=[?&;/])([\w.-]+)=[^&;#/]*/g, (pair, name: string) =>
    SECRET_NAME.test(name) ? `${name}=${MASK}` : pair,
  )
  return scheme + authority.replace(/^.*@/, `${MASK}@`) + maskRest(named)
}

/** An address for showing: hides passwords, passkeys and anything that looks like one. A magnet keeps only its hash. */
export function maskUrl(url: string): string {
  if (isMagnet(url)) return `magnet:?${url.match(/(?<=[?&;])xt(?:\.\d+)?=[^&]*/gi)?.join('&') ?? ''}`
  return maskParts(url, (rest) =>
    rest
      .replace(PLACED_KEY, MASK)
      .replace(RUN_OR_ESCAPE, (whole, run?: string) => (run ? replaceKeys(run, MASK) : whole)),
  )
}

/**
 * An address for comparing, without the tokens that change between fetches. It hides less than `maskUrl`, since a UUID
 * may be all that tells two torrents apart. Stored fingerprints are made from it, so its results must not change.
 */
export function withoutTokens(url: string): string {
  return maskParts(url, (rest) => rest.replace(/[a-z\d]{16,}/gi, (run) => (/\d/.test(run) ? MASK : run)))
}

/** Masks every address in a sentence. */
export function maskSecrets(text: string): string {
  return text.replace(ADDRESS, maskUrl)
}

export function holdsSecret(url: string): boolean {
  return maskUrl(url) !== url
}

function maskNamed(url: string): string {
  return maskParts(url, (rest) => rest.replace(PLACED_KEY, MASK))
}

/** Masks only the logins and named keys of a text's addresses, and leaves ids and magnets as they are. */
export function maskNamedSecrets(text: string): string {
  return text.replace(ADDRESS, maskNamed)
}

/** Whether the address has a login, or a parameter with a secret's name. What only looks like a key does not count. */
export function namesSecret(url: string): boolean {
  return maskNamed(url) !== url
}
