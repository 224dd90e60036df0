import { parseRelease } from './release'

const ABOUT_A_RELEASE = /\b(reviews?|recaps?|podcast|explained|discussion|trailer|interview|how to|vs)\b/i
const FORMAT = /[[(](?:flac|mp3|aac|epub)\b|\b\d{3} ?kbps\b|\.(?:iso|mkv|mp4|avi)$/i

/** Whether a title names a release, as opposed to a post that may mention one. */
export function looksLikeRelease(title: string): boolean {
  if (FORMAT.test(title)) return true
  if (!/\d/.test(title)) return false
  const { episodes, absolute, seasonPack, date, year, resolution, source, codec, group } = parseRelease(title)
  const tags = [resolution, source, codec].filter((tag) => tag !== null).length
  const isNumbered = episodes.length + absolute.length > 0 || seasonPack || date !== null
  if (!title.trim().includes(' ') && (tags > 0 || isNumbered)) return true
  if (tags > 1 && (isNumbered || group !== null)) return true
  if (ABOUT_A_RELEASE.test(title)) return false
  if (/\bs\d{1,4} ?e\d|\b\d{1,2}x\d\d\b/i.test(title)) return isNumbered
  if (/^[[【]/.test(title) && absolute.length > 0) return true
  const hasPlainTag = tags > 1 || /\b\d{3,4}p\b|rip\b|web-?dl/i.test(title)
  return tags > 0 && hasPlainTag && (isNumbered || year !== null || group !== null)
}
