import { formatSize, plural } from '../util/units'
import type { ItemView } from './article'

/** Public trackers count nothing, so their indexers call everything freeleech. That is not worth a badge. */
export function describeTerms(freeleech: boolean | null | undefined, isPrivate: boolean | null | undefined): string[] {
  return [...(freeleech && isPrivate !== false ? ['Freeleech'] : []), ...(isPrivate ? ['Private'] : [])]
}

/** Its size, seeders and terms, as far as the feed gives them. */
export function describeOffer({ size, seeders, freeleech, private: isPrivate }: ItemView): string[] {
  return [
    ...(size ? [formatSize(size)] : []),
    ...(seeders === null ? [] : [plural(seeders, 'seeder')]),
    ...describeTerms(freeleech, isPrivate),
  ]
}
