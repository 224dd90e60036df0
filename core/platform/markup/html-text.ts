import { decodeHTML, decodeHTMLStrict, escapeUTF8 } from 'entities'

// Each alternative stops at the next `<` or at the end, so no input is scanned twice.
const HIDDEN = /<!--.*?(?:-->|$)|<(script|style|head|template)(?=[\s>]).*?(?:<\/\1\s*>|$)/gis
const TAG = /<\/?([a-z][\w:-]*)(?:\s(?:[^<>"]|"[^"<]*")*|\s[^<>]*)?\/?>/gi
const SIMPLE_TAG = /<\/?[a-z][^<>]*>/gi
export const FORBIDDEN_IN_XML = /[^\t\n\r\x20-\ufffd]/g
const BLOCK = /^(p|div|h[1-6]|blockquote|pre|table|ul|ol|dl|section|article|header|footer|figure|hr)$/
const LINE = /^(br|tr|dt|dd)$/
const BB_IMAGE = /\[img(?:=[^[\]]*)?\][^[\]]*\[\/img\]/gi
const BB_TAG = /\[\/?(?:b|i|u|s|url|img|quote|code|center|left|right|color|size|font|spoiler|pre)(?:=[^[\]]*)?\]/gi

/** Safe in XML and HTML, as content or as an attribute. Characters that XML forbids are dropped. */
export function escapeMarkup(text: string): string {
  return escapeUTF8(text.replace(FORBIDDEN_IN_XML, ''))
}

function breakFor(tag: string, written: string): string {
  const name = written.toLowerCase().replace(/^.*:/, '')
  const isClosing = tag.startsWith('</')
  if (BLOCK.test(name)) return '\n\n'
  if (name === 'li') return isClosing ? '' : '\n• '
  if (LINE.test(name)) return isClosing ? '' : '\n'
  return name === 'td' || name === 'th' ? ' ' : ''
}

/** A description as plain text, with its paragraphs and lists kept apart and BBCode dropped. */
export function htmlToText(html: string): string {
  const visible = html.replace(HIDDEN, '')
  // Where tags make the lines, the source's own line breaks are only layout.
  const flowed = /<(br|p|div|li)\b/i.test(visible) ? visible.replace(/\s+/g, ' ') : visible
  return decodeHTML(flowed.replace(TAG, breakFor))
    .replace(BB_IMAGE, '')
    .replace(BB_TAG, '')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
}

/** A quick, rough form of `htmlToText`, for looking up figures. */
export function stripTags(html: string): string {
  const text = html.replace(SIMPLE_TAG, ' ').replace(BB_TAG, ' ')
  return text.includes('&') ? decodeHTML(text) : text
}

/** Entities need their semicolon, so `&copy=1` in an address is left alone. */
export function decodeEntities(text: string): string {
  return text.includes('&') ? decodeHTMLStrict(text) : text
}
