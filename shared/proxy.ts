const DEFAULT_PORT = 1080
/** SOCKS5 gives a name or a password one byte for its length. */
const MAX_LOGIN_BYTES = 255

export interface SocksProxy {
  host: string
  port: number
  user: string
  password: string
}

/** A `%` that starts no escape stands for itself. */
function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

/** Reads `socks5://user:password@host:port`. Null if it is anything else. */
export function parseProxy(address: string): SocksProxy | null {
  if (!/^socks5h?:\/\/[^/?#\s]+\/?$/i.test(address) || !URL.canParse(address)) return null
  const { hostname, port, username, password } = new URL(address)
  const login = { user: percentDecoded(username), password: percentDecoded(password) }
  if (port === '0' || Object.values(login).some((part) => new TextEncoder().encode(part).length > MAX_LOGIN_BYTES))
    return null
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || DEFAULT_PORT), ...login }
}

export function formatProxy({ host, port, user, password }: SocksProxy): string {
  const login = user || password ? `${encodeURIComponent(user)}:${encodeURIComponent(password)}@` : ''
  return `socks5://${login}${host.includes(':') ? `[${host}]` : host}:${port}`
}
