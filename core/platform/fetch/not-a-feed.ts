import { decodeHTML } from 'entities'

const BOT_CHECK =
  /cf[-_]chl|cf-browser-verification|ddos-guard|<title>\s*(just a moment|attention required)|checking your browser|verify(ing)? (that )?you are (a )?human|not a (ro)?bot/i
const LOGIN =
  /<input[^<>]{0,300}type=["']?password|<title>[^<]{0,100}\b(log ?in|sign ?in)\b|\b(please|must) (log|sign) ?in\b/i

/** Names the login page or bot check that came in place of what was asked for, if it is one. */
export function describeGate(page: string): string | null {
  if (LOGIN.test(page)) return 'the site sent a login page; the feed may need a cookie or a new passkey'
  if (BOT_CHECK.test(page) || /captcha/i.test(/<title>[^<]*/i.exec(page)?.[0] ?? '')) {
    return 'the site sent a bot check (a challenge that only a browser can pass)'
  }
  return null
}

/** Whether a stored failure says that the site refused the login: by its status, a login page, or Torznab's codes for it. */
export function isLoginFailure(message: string): boolean {
  return /sent a login page|reports error 10[0-2]:|answered 40[13]\b(?!: the site sent a bot check)/.test(message)
}

/** Torznab's error document, which Jackett and Prowlarr send in place of a feed. */
export function readIndexerError(document: string): { code: string; description: string } | null {
  const attributes = /^\s*(?:<\?xml[^>]*>\s*)?<error\s((?:"[^"]*"|[^">])*)/i.exec(document)?.[1]
  if (attributes === undefined) return null
  const read = (name: string): string => new RegExp(`${name}=(["'])(.*?)\\1`, 's').exec(attributes)?.[2] ?? ''
  return { code: read('code').slice(0, 10), description: decodeHTML(read('description')).slice(0, 300) }
}

export function describeIndexerError(document: string): string | null {
  const error = readIndexerError(document)
  return error && `the indexer reports error ${error.code}: ${error.description}`
}

export function isHtml(document: string): boolean {
  return /<(!doctype html|html|head|body|a|div|table|ul|form|link)[\s>]/i.test(document)
}

export function describeNonFeed(document: string): string {
  if (!document.trim()) return 'the answer is empty'
  const opening = document.slice(0, 2 ** 17)
  const known = describeIndexerError(opening) ?? describeGate(opening)
  return known ?? (isHtml(opening) ? 'this is a web page, not a feed' : 'this is not an RSS, Atom or JSON feed')
}
