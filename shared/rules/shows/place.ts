import type { Place } from '../../model/show'
import { InputError } from '../../util/errors'

const NAMED_PLACES = 4

export const numbered = (season: number, number: number): Place => ({ season, number, date: null })
export const dated = (date: string): Place => ({ season: null, number: null, date })

/** "2x05" or "2030-03-04". Equal for one episode. */
export function namePlace({ season, number, date }: Place): string {
  return number === null ? (date ?? '') : `${season ?? 1}x${number < 10 ? `0${number}` : number}`
}

export function namePlaces(places: Place[]): string {
  const more = places.length - NAMED_PLACES
  return places.slice(0, NAMED_PLACES).map(namePlace).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

/** Numbered episodes come before dated ones. */
export function comparePlaces(a: Place, b: Place): number {
  const [dateA, dateB] = [a.date ?? '', b.date ?? '']
  if (dateA !== dateB) return dateA < dateB ? -1 : 1
  return (a.season ?? 1) - (b.season ?? 1) || (a.number ?? 0) - (b.number ?? 0)
}

/** Reads `2x5`, `S02E05`, a bare `17` or a date. A bare number has no season, so the show's numberings apply to it. */
export function readPlace(typed: string): Place {
  const text = typed.trim()
  const [, season, number] = /^(?:s?(\d{1,4}) ?[xe]|e)?(\d{1,4}(?:\.5)?)$/i.exec(text) ?? []
  if (number) return { season: season ? Number(season) : null, number: Number(number), date: null }
  const [, year, month = '', day = ''] = /^(\d{4})[-./ ](\d\d?)[-./ ](\d\d?)$/.exec(text) ?? []
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`
  if (year && new Date(date).toJSON()?.startsWith(date)) return dated(date)
  throw new InputError(`“${typed}” is not an episode. Write it as 1x5, or as a date such as 2030-03-04`)
}
