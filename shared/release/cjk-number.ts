const DIGITS = '〇一二三四五六七八九'
const UNITS: Record<string, number> = { 十: 10, 百: 100, 千: 1000 }

export const CJK_NUMBER = '[〇零一二三四五六七八九十百千]{1,7}'

/** Reads "二十三", and plain digits too. */
export function cjkNumber(text: string): number {
  if (/^\d/.test(text)) return Number(text)
  let total = 0
  let digit = 0
  for (const character of text) {
    const unit = UNITS[character]
    if (unit) total += (digit || 1) * unit
    digit = Math.max(0, DIGITS.indexOf(character))
  }
  return total + digit
}
