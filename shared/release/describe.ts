import type { Release } from './release'

/** Says which part of a show a release holds, or null when it names none. */
export function describeEpisode(release: Release): string | null {
  const { seasons, date, half, special, extra } = release
  const numbers = release.episodes.length > 0 ? release.episodes : release.absolute
  if (extra) return `Extra: ${extra}`
  if (special) return numbers.length > 0 ? `${counted(special, numbers)}${half ? '.5' : ''}` : special
  if (numbers.length > 0) {
    const noun = seasons.length > 0 ? `Season ${seasons[0]}, episode` : 'Episode'
    return `${counted(noun, numbers)}${half ? '.5' : ''}`
  }
  if (release.seasonPack) return `${counted('Season', seasons)} pack`
  return seasons.length > 0 ? `Part of season ${seasons[0]}` : date
}

function counted(noun: string, numbers: number[]): string {
  const [first = 0] = numbers
  if (numbers.length === 1) return `${noun} ${first}`
  const unbroken = numbers.every((number, index) => number === first + index)
  return `${noun}s ${unbroken ? `${first}–${numbers.at(-1)}` : numbers.join(', ')}`
}
