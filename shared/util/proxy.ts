const DEFAULT_PORT = 1080
/** SOCKS5 gives a name or a password one byte for its length. */
const MAX_LOGIN_BYTES = 255
const LOGIN = /^(\w+:\/\/)?(.*@)/s
const MASKED_LOGIN = '***@'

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

/** People type a password as it is, with its `@`, `/` or `#`. This escapes it, unless it is escaped already. */
export function withEscapedLogin(address: string): string {
  return address.replace(LOGIN, (_, scheme = '', login: string) => {
    const parts = login.slice(0, -1).split(/:(.*)/s, 2)
    return `${scheme}${parts.map((part) => encodeURIComponent(percentDecoded(part))).join(':')}@`
  })
}

/** Reads `socks5://user:password@host:port`. Null if it is anything else. */
export function parseProxy(typed: string): SocksProxy | null {
  const address = withEscapedLogin(typed)
  if (!/^socks5h?:\/\/[^/?#\s]+\/?$/i.test(address) || !URL.canParse(address)) return null
  const { hostname, port, username, password } = new URL(address)
  const login = { user: percentDecoded(username), password: percentDecoded(password) }
  if (port === '0' || Object.values(login).some((part) => new TextEncoder().encode(part).length > MAX_LOGIN_BYTES))
    return null
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || DEFAULT_PORT), ...login }
}

/** An address for showing. All before the last `@` is hidden, also in one that does not read. */
export function maskProxy(address: string): string {
  return address.replace(LOGIN, `$1${MASKED_LOGIN}`)
}

/** An address that was edited in its masked form keeps the login that it had. */
export function withLoginOf(stored: string, edited: string): string {
  const login = LOGIN.exec(stored)?.[2] ?? ''
  return edited.replace(LOGIN, (whole, scheme = '', typed) => (typed === MASKED_LOGIN ? scheme + login : whole))
}
