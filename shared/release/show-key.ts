import { remember } from '../util/collections'
import { fold, withoutAccents } from '../util/fold'

const SPELT_OUT: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ё: 'е',
  '&': ' and ',
}

const MAX_REMEMBERED = 20_000
/** The same few names are asked for with every article of a followed show. */
const keys = new Map<string, string>()

/** Equal for the usual spellings of one show's name. */
export function showKey(show: string): string {
  if (keys.size >= MAX_REMEMBERED) keys.clear()
  return remember(keys, show, () => keyOf(show))
}

function keyOf(show: string): string {
  const plain = withoutAccents(fold(show).replace(/[ßæœøłđıё&]/g, (letter) => SPELT_OUT[letter] ?? letter)).trim()
  const key = plain.replace(/^the[ ._-]+(?=.)|, the$/, '').replace(/[^\p{L}\p{N}\p{M}]/gu, '')
  // A name of signs alone must still differ from others.
  return key || plain
}
