import { Gift, Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Head } from '../../shared/model/article'
import { describeTerms } from '../../shared/model/article-words'

/** Freeleech and Private, in a list. A narrow window shows them as icons, which leaves the room to the title. */
export function Terms({ freeleech, isPrivate }: Pick<Head, 'freeleech' | 'isPrivate'>): ReactNode {
  return describeTerms(freeleech, isPrivate).map((term) => {
    const Icon = term === 'Private' ? Lock : Gift
    return (
      <span key={term} className="term" title={term}>
        <Icon className="narrow-only" />
        <span className="chip wide-only">{term}</span>
      </span>
    )
  })
}
