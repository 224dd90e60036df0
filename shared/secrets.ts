const MASK = '***'
const ADDRESS = /\b(?:https?|udp|wss?|socks5h?):\/\/[^\s"'<>‘’“”]*[^\s"'<>‘’“”:,]/gi
const SECRET_NAME = /pass|key|token|secret|auth|sig|session|^(?:sid|uid|tp|pk|rk|u|pid|rss)$/i

/** A long run of letters and digits, as keys are and words are not. */
function maskTokens(text: string): string {
  return text.replace(/[a-z\d]{16,}/gi, (run) => (/\d/.test(run) ? MASK : run))
}

/** Hides passwords, passkeys and anything that looks like one. */
export function maskUrl(url: string): string {
  const [, scheme, authority, rest] = /^([a-z\d]+:\/\/)([^/?#]*)(.*)$/is.exec(url) ?? []
  if (!scheme || authority === undefined || rest === undefined) return url
  const named = rest.replace(/(?<=[?&;/])([\w.-]+)=[^&;#/]*/g, (pair, name: string) =>
    SECRET_NAME.test(name) ? `${name}=${MASK}` : pair,
  )
  return scheme + authority.replace(/^.*@/, `${MASK}@`) + maskTokens(named)
}

/** Masks every address in a sentence. */
export function maskSecrets(text: string): string {
  return text.replace(ADDRESS, maskUrl)
}

export function holdsSecret(url: string): boolean {
  return maskUrl(url) !== url
}
