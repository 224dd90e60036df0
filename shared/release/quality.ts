import { anyOf, END, pattern, reader, START, spellings } from './patterns'

const HEIGHT = anyOf('240 288 360 432 480 540 544 576 720 800 810 900 960 1080 1440 2160 4320')
const LINES = String.raw`(?<!\d)(${HEIGHT})(?:p(?!x)|i(?![a-z]))`
const FRAME = String.raw`(?<!\d)(\d{3,4}) ?[x×*] ?(\d{3,4})(?!\d)`

const NAMED_HEIGHTS: [number, string][] = [
  [4320, '8k'],
  [2160, '4k|uhd'],
  [1080, 'fhd|full[ .-]?hd'],
]

const SOURCES: [string, string][] = [
  ['Remux', '(?:bd|uhd)?remux'],
  ['BluRay', 'blu[ .-]?ray|b[dr][ .-]?(?:rip(?:mux)?|mux|light)|bd(?:mv|25|50)?(?:\\d{3,4}p?)?'],
  ['WEBRip', 'web[ .-]?(?:dl)?(?:rip|mux|cap)'],
  ['WEB-DL', 'web[ .-]?dl|webu?hd|(?:itunes|netflix|amazon)u?hd'],
  ['HDTV', 'u?hd[ .-]?tv(?:rip)?'],
  ['SDTV', '[ps]dtv|dsr|(?:tv|sat|dvb)[ .-]?rip'],
  ['DVD', '(?:hd-?)?dvd(?:[ .-]?rip|mux|scr|r|5|9)?'],
  ['HDRip', 'hd[ .-]?rip'],
  ['CAM', 'h[dq][ .-]?cam(?:rip)?|hd-?t[sc]|(?:cam|ts)[ .-]?rip|tele-?(?:sync|cine)|pre-?dvd(?:rip)?|pdvd'],
]

/** These are ordinary words too, so they count only after the name. */
const PLAIN_SOURCES: [string, string][] = [['WEB-DL', 'web']]

const CODECS: [string, string][] = [
  ['H.266', '[xh][ .]?266|vvc'],
  ['H.265', '[xh][ .]?265|hevc'],
  ['H.264', '[xh][ .]?264|avc'],
  ['AV1', 'av1'],
  ['VP9', 'vp9'],
  ['XviD', 'xvid'],
  ['DivX', 'divx'],
  ['MPEG-2', 'mpeg-?2'],
]

/** A word that only the name of a video would hold. */
export const VIDEO_TAG = `(?:${HEIGHT}[pi](?:10)?|\\d{3,4}[x×*]\\d{3,4}|${spellings([...SOURCES, ...CODECS])}|vostfr|mkv|mp4|avi|m4v)${END}`

/** A word that follows the name of a video, but proves nothing alone. */
export const LESSER_TAG = `(?:${spellings([...NAMED_HEIGHTS, ...PLAIN_SOURCES])}|cam|hd|sd|ws|hdr|aac|ac3|dts|flac|10bit|repack\\d?|proper|rerip|internal|complete|german|french|multi|dual|amzn|nf)${END}`

const readNamedSource = reader([...SOURCES, ...PLAIN_SOURCES])
const CAM = pattern()`${START}cam${END}`
const TELESYNC = pattern()`${START}(?<!mpeg-?2?[ .-])t[sc]${END}`

/** "TS" also stands for a broadcast's transport stream and "TC" for traditional Chinese, so they count only for a film. */
export function readSource(afterName: string, tags: string, isFilm: boolean): string | null {
  return readNamedSource(afterName) ?? (CAM.test(tags) || (isFilm && TELESYNC.test(tags)) ? 'CAM' : null)
}

export const readCodec = reader(CODECS)

const readNamedHeight = reader(NAMED_HEIGHTS)
const IN_LINES = new RegExp(LINES)
const AS_FRAME = new RegExp(FRAME)
const BARE_HEIGHT =
  /(?:[[(]|bd|hd|web-?(?:dl|rip) |\d[ .](?=\d+[ .](?:web|hdtv|blu)))(480|576|720|1080|2160)(?![\da-z-])/
const HEIGHT_BY_WIDTH = new Map([
  [1280, 720],
  [1920, 1080],
  [3840, 2160],
  [4096, 2160],
])

export function readResolution(text: string): number | null {
  const lines = IN_LINES.exec(text)
  if (lines) return Number(lines[1])
  const frame = AS_FRAME.exec(text)
  // A wide film is cropped in height, yet goes by the class of its width.
  if (frame && Number(frame[2]) >= 240) return HEIGHT_BY_WIDTH.get(Number(frame[1])) ?? Number(frame[2])
  const bare = BARE_HEIGHT.exec(text)
  return bare ? Number(bare[1]) : readNamedHeight(text)
}
