import type { Head } from '../../../shared/model/article'
import type { Duty } from '../../../shared/model/seeding-duty'
import { nameOfCategory } from '../../../shared/model/torznab-categories'
import type { Entry } from './entry-shape'

/** Some indexers write a fraction with their locale's comma. */
function numberIn({ fields }: Entry, name: string): number | null {
  const written = fields.get(name)?.trim() ?? ''
  return /^\d{0,10}[.,]?\d{1,20}$/.test(written) ? Number(written.replace(',', '.')) : null
}

/** Torznab's minimums, of which the time is in seconds. */
function findDuty(entry: Entry): Duty | undefined {
  const [ratio, seconds] = [numberIn(entry, 'minimumratio') || null, numberIn(entry, 'minimumseedtime') || null]
  return ratio || seconds ? { ratio, minutes: seconds && seconds / 60 } : undefined
}

function findFreeleech(entry: Entry): boolean | undefined {
  const counted = numberIn(entry, 'downloadvolumefactor')
  if (counted !== null) return counted === 0
  if (entry.indexer?.tags.some((tag) => /^(free|neutral)leech$/i.test(tag))) return true
  const stated = entry.fields.get('freeleech')
  return stated === undefined ? undefined : /^(1|true|yes)$/i.test(stated)
}

/** A semi-private tracker lets anyone join, but counts its members' ratios as a private one does. */
function findPrivacy({ indexer }: Entry): boolean | undefined {
  const type = indexer?.type.toLowerCase() ?? ''
  return type === 'public' ? false : type.endsWith('private') || undefined
}

/** The terms on which a tracker offers the item, as far as the feed states them. */
export function findTerms(entry: Entry): Pick<Head, 'duty' | 'freeleech' | 'isPrivate'> | null {
  if (entry.fields.size === 0) return null
  const [duty, freeleech, isPrivate] = [findDuty(entry), findFreeleech(entry), findPrivacy(entry)]
  return {
    ...(duty && { duty }),
    ...(freeleech !== undefined && { freeleech }),
    ...(isPrivate !== undefined && { isPrivate }),
  }
}

/** An indexer's categories are numbers. They get their names, and stay too, since rules may ask for them. */
export function findCategories({ categories, indexer }: Entry): string[] {
  if (!indexer) return categories
  const all = [...categories, ...indexer.categories]
  return [...all.flatMap((category) => nameOfCategory(category) ?? []), ...all]
}
