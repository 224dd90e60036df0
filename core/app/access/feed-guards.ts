import { isDeepStrictEqual } from 'node:util'
import { FEED_FIELDS, WHERE_TO_CHANGE } from '../../../shared/api/browser-access'
import { check } from '../../../shared/api/contract'
import { type FeedDraft, feedDraftSchema } from '../../../shared/model/feed'
import type { RuleSet } from '../../../shared/model/filtered-feed'
import { InputError } from '../../../shared/util/errors'
import { isWebLink } from '../../../shared/util/magnet'
import { MASK } from '../../../shared/util/secrets'
import { checkConditions } from './description-limits'
import { checkAddress, checkSecretsStay } from './feed-limits'
import { admitFields, pickChanged, showFields } from './fields'
import type { Guards, Needs } from './guard'
import { addressesOf } from './masker'

const BLANK = feedDraftSchema.parse({})

const setsOf = ({ source }: FeedDraft): RuleSet[] => (source.kind === 'filtered' ? source.sets : [])

function withSourceAddresses(draft: FeedDraft, change: (url: string) => string): FeedDraft {
  if (draft.source.kind !== 'filtered') return draft
  const sets = draft.source.sets.map((set) => ({
    ...set,
    sources: set.sources.map((one) => ('url' in one ? { ...one, url: change(one.url) } : one)),
  }))
  return { ...draft, source: { ...draft.source, sets } }
}

export function feedGuards(needs: Needs): Guards {
  const { call, services, masker } = needs
  const stored = (id: string): FeedDraft => feedDraftSchema.parse(services.feeds.get(id))

  /** How each of a feed's addresses is shown. Those that are masked alike are numbered, so that they can be reordered. */
  function labelsOf(feed: FeedDraft): Map<string, string> {
    const addresses = [...new Set(addressesOf(feed))]
    const masked = masker.mask(addresses)
    const isShared = (label: string): boolean => masked.indexOf(label) !== masked.lastIndexOf(label)
    return new Map(masked.map((label, at) => [addresses[at] ?? '', isShared(label) ? `${label}#${at + 1}` : label]))
  }

  function show(feed: FeedDraft): FeedDraft {
    const labels = labelsOf(feed)
    return masker.mask(
      showFields(
        FEED_FIELDS,
        withSourceAddresses(feed, (url) => labels.get(url) ?? url),
        BLANK,
      ),
    )
  }

  /** The draft that a browser's one stands for, with the secrets of `before` put back. */
  function admit(sent: FeedDraft, before = BLANK): FeedDraft {
    const [shown, labels] = [show(before), labelsOf(before)]
    const byLabel = new Map(Array.from(labels, ([address, label]) => [label, address]))
    const admitted = admitFields(FEED_FIELDS, sent, before, shown)
    const draft = withSourceAddresses(admitted, (url) => byLabel.get(url) ?? url)

    const known = new Set([...labels.keys(), before.url, before.searchUrl])
    for (const address of [...addressesOf(draft), draft.searchUrl])
      if (address && !known.has(address)) checkAddress(needs, address)
    const { cookie, headers, username, password, userAgent } = sent.access
    const keepsLogin =
      [cookie, username, password, userAgent, ...Object.values(headers)].includes(MASK) ||
      addressesOf(sent).some((url) => url.includes(`//${MASK}@`))
    checkSecretsStay(before, draft, keepsLogin)

    const hidden = new Set([...labels].flatMap(([address, label]) => (address === label ? [] : address)))
    checkConditions(needs, setsOf(draft), setsOf(before), hidden)
    if (draft.source.kind === 'page' && before.source.kind === 'page') {
      const isReread = draft.url !== before.url || !isDeepStrictEqual(draft.source.listings, before.source.listings)
      const keepsSearchKey = masker.mask(before.searchUrl) !== before.searchUrl && sent.searchUrl === shown.searchUrl
      if (isReread && keepsSearchKey)
        throw new InputError('To change how this page is read, type its search address in full')
      if (isReread && draft.source.listings.some(({ url }) => hidden.has(url) || (known.has(url) && !isWebLink(url))))
        throw new InputError(`To change how this page is read, type its address in full, or do it ${WHERE_TO_CHANGE}`)
    }
    return draft
  }

  /** A preview names no feed, so the one that is being edited is found by the addresses that it was shown with. */
  function admitPreview(part: Pick<FeedDraft, 'source'> & Partial<FeedDraft>): FeedDraft {
    const sent = { ...BLANK, ...part }
    const needed = addressesOf(sent).filter((address) => address.includes(MASK) || address.startsWith('file:'))
    const isMasked = needed.length > 0 || JSON.stringify(sent.access).includes(MASK)
    const before = services.feeds.all.find((feed) => {
      if (!isMasked || feed.source.kind !== sent.source.kind) return false
      const labels = [...labelsOf(feed).values()]
      return (needed.length > 0 ? needed : addressesOf(sent).filter(Boolean)).every((one) => labels.includes(one))
    })
    return before ? admit({ ...show(stored(before.id)), ...part }, stored(before.id)) : admit(sent)
  }

  return {
    'feeds.draft': ({ id }) => show(stored(id)),
    'feeds.preview': ({ feed, ticket }) => {
      checkAddress(needs, feed.url)
      return call('feeds.preview', { feed: admit(feed), ticket })
    },
    'feeds.add': ({ feed, ticket }) => call('feeds.add', { feed: admit(feed), ticket }),
    'feeds.edit'({ id, changes, ticket }) {
      const before = stored(id)
      const draft = admit(check(feedDraftSchema, { ...show(before), ...changes }), before)
      // Address and login go together, as checked, or two edits at once could pair one's address with the other's login.
      const { url, source, searchUrl, access } = draft
      return call('feeds.edit', {
        id,
        changes: { ...pickChanged(draft, changes), url, source, searchUrl, access },
        ticket,
      })
    },
    'feeds.editMany': ({ ids, changes }) =>
      call('feeds.editMany', { ids, changes: admitFields(FEED_FIELDS, changes, undefined, undefined) }),
    'feeds.propose'({ url, access, ticket }) {
      // Proposals serve to change how a page is read, for which a stored login or passkey is not lent.
      if (JSON.stringify([url, access]).includes(MASK)) return []
      checkAddress(needs, url)
      return call('feeds.propose', { url, access: admit({ ...BLANK, access }).access, ticket })
    },
    'feeds.previewPage'({ source, access, ticket }) {
      const draft = admitPreview({ source, access })
      return call('feeds.previewPage', { source: draft.source as typeof source, access: draft.access, ticket })
    },
    'feeds.previewFilter': ({ sets }) =>
      call('feeds.previewFilter', { sets: setsOf(admitPreview({ source: { kind: 'filtered', sets } })) }),
  }
}
