import { isDeepStrictEqual } from 'node:util'
import { WHERE_TO_CHANGE } from '../../../shared/api/browser-access'
import type { FilterSource, RuleSet } from '../../../shared/model/filtered-feed'
import type { RuleDraft } from '../../../shared/model/rule'
import { InputError } from '../../../shared/util/errors'
import { holdsSecret, maskNamedSecrets, maskSecrets } from '../../../shared/util/secrets'
import { hasCredentials } from '../../platform/fetch/credentials'
import { htmlToText } from '../../platform/markup/html-text'
import { isPublishedHere } from './feed-limits'
import type { Needs } from './guard'
import { addressesOf } from './masker'

// A condition on descriptions could spell out a passkey in them, letter by letter.

function refusal(whose: string): InputError {
  return new InputError(`${whose} descriptions may hold a passkey, so conditions on them are set ${WHERE_TO_CHANGE}`)
}

/** Whether the feed is fetched with a login or passkey, or made from others that may be. */
function mayBePrivate(needs: Needs, feedId: string): boolean {
  const feed = needs.services.feeds.find(feedId)
  if (!feed) return false
  if (feed.source.kind === 'filtered' || hasCredentials(feed)) return true
  return addressesOf(feed).some((address) => holdsSecret(address) || isPublishedHere(needs, address))
}

function hasSecretDescriptions(needs: Needs, source: FilterSource, hidden: Set<string>): boolean {
  const { services, masker } = needs
  if ('url' in source) return (hidden.has(source.url) && holdsSecret(source.url)) || isPublishedHere(needs, source.url)
  if (!services.feeds.find(source.feedId)) return false
  // A private site's links may hold a key that Weir does not store. A public one's only look as if they did.
  const isPrivate = mayBePrivate(needs, source.feedId)
  return services.articles.itemsOf(source.feedId).some(({ body }) => {
    const text = body.summary ?? body.html
    return masker.repeatsSecret(text) || (isPrivate && maskSecrets(text) !== text)
  })
}

/** Throws unless a browser may give a filtered feed these conditions. `hidden` are the addresses that it saw masked. */
export function checkConditions(needs: Needs, sets: RuleSet[], before: RuleSet[], hidden: Set<string>): void {
  const onDescriptions = ({ blocks }: RuleSet): string[] =>
    blocks.flat().flatMap(({ keyword, value }) => (keyword.startsWith('description') ? value : []))
  for (const set of sets)
    for (const source of set.sources) {
      const earlier = before.filter(({ sources }) => sources.some((one) => isDeepStrictEqual(one, source)))
      if (onDescriptions(set).every((value) => earlier.flatMap(onDescriptions).includes(value))) continue
      if (hasSecretDescriptions(needs, source, hidden)) throw refusal('A source’s')
    }
}

/** Rules see a description without its addresses' named keys, so only what else a browser is not shown is in danger. */
export function checkDescriptionWords(needs: Needs, rule: RuleDraft, before: RuleDraft): void {
  const { feeds, articles, matcher } = needs.services
  if (!rule.descriptionWords) return
  const idsReadBy = (one: RuleDraft): string[] =>
    matcher
      .readBy(
        one,
        feeds.all.map(({ id }) => ({ feedId: id, articles: [] })),
      )
      .map(({ feedId }) => feedId)
  const earlier = new Set(rule.descriptionWords === before.descriptionWords ? idsReadBy(before) : [])
  const isHidden = (text: string): boolean => needs.masker.mask(text) !== text
  const givesAway = (html: string): boolean => isHidden(html) && isHidden(maskNamedSecrets(htmlToText(html)))
  for (const id of idsReadBy(rule)) {
    if (earlier.has(id) || !mayBePrivate(needs, id)) continue
    if (articles.itemsOf(id).some(({ body }) => givesAway(body.html))) throw refusal(`${feeds.get(id).name}’s`)
  }
}
