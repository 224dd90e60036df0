import type { ClientView } from '../model/client'
import type { Access, FeedDraft } from '../model/feed'
import type { RuleSet } from '../model/filtered-feed'
import type { ImportKind } from '../model/imports'
import type { Listing, PageSource } from '../model/page-feed'
import type { RuleDraft } from '../model/rule'
import type { Settings } from '../model/settings'
import type { Placement } from '../model/take'
import { calls } from './api'
import type { Call } from './contract'

/**
 * What a browser may do with a field. It reads and changes an `open` one, only reads a `shown` one, and only replaces a
 * `secret` one. A field that is not listed is the owner's: a browser sees its default, and cannot change it.
 */
export type Use = 'open' | 'shown' | 'secret' | Fields
export interface Fields {
  [field: string]: Use | undefined
}
type FieldsOf<Whole> = { [Field in keyof Whole]?: Use }

function all<Name extends string>(use: Use, ...names: Name[]): Record<Name, Use> {
  return Object.fromEntries(names.map((name) => [name, use])) as Record<Name, Use>
}

/** The proxy is the owner's, since it would be sent the passkeys in the links of the stored articles. */
export const ACCESS_FIELDS: FieldsOf<Access> = {
  ...all('secret', 'cookie', 'headers', 'username', 'password', 'userAgent'),
  trustedHosts: 'open',
}

const LISTING_FIELDS: FieldsOf<Listing> = {
  ...all('open', 'url', 'indexFilter', 'index', 'contentFilter', 'content'),
  ...all('open', 'link', 'title', 'torrent', 'date', 'size', 'seeders', 'datePatterns'),
}

const SET_FIELDS: FieldsOf<RuleSet> = {
  sources: all('open', 'feedId', 'url'),
  blocks: all('open', 'keyword', 'value'),
  ...all('open', 'timeoutSeconds', 'userAgent', 'uniqueTitles', 'uniqueLinks'),
}

const SOURCE_FIELDS: FieldsOf<PageSource & { sets: RuleSet[] }> = {
  ...all('open', 'kind', 'timeZone', 'intervalSeconds', 'timeoutMs', 'keepEmpty', 'mayStandIn'),
  listings: LISTING_FIELDS,
  sets: SET_FIELDS,
}

export const FEED_FIELDS: FieldsOf<FeedDraft> = {
  ...all('open', 'url', 'name', 'folder', 'refreshMinutes', 'enabled', 'searchUrl', 'detailsPages', 'weeklyBudget'),
  source: SOURCE_FIELDS,
  access: ACCESS_FIELDS,
  fullText: all('open', 'automatic', 'readMore', 'nextPage', 'maxPages'),
  duty: all('open', 'ratio', 'minutes'),
}

/** `saveTo` and `library` are held to the folders that the owner has set. */
export const RULE_FIELDS: FieldsOf<RuleDraft> = {
  ...all('open', 'name', 'enabled', 'show', 'follow', 'feeds', 'folders', 'notifyOnly'),
  ...all('open', 'mustContain', 'mustNotContain', 'useRegex', 'episodeFilter', 'smartFilter', 'takeFixes'),
  ...all('open', 'maxAgeDays', 'minSize', 'maxSize', 'minSeeders', 'feedCategories', 'descriptionWords'),
  ...all('open', 'preferences', 'waitHours', 'pauseDays', 'freeleechOnly', 'maxPerDay'),
  ...all('open', 'start', 'category', 'saveTo', 'library', 'client', 'seedRatio', 'seedMinutes'),
}

export const PLACEMENT_FIELDS: FieldsOf<Placement> = {
  ...all('open', 'savePath', 'category', 'paused', 'client', 'seedRatio', 'seedMinutes', 'skipFiles', 'inOrder'),
}

export const CLIENT_FIELDS: FieldsOf<ClientView> = {
  ...all('shown', 'name', 'type', 'url', 'hasPassword', 'isDefault', 'problem'),
}

export const SETTING_FIELDS: FieldsOf<Settings> = {
  ...all('open', 'refreshMinutes', 'autoDownload', 'addPaused', 'exclusions', 'theme', 'notifications', 'layout'),
  ...all('open', 'seedRatio', 'seedMinutes', 'downloadLimit', 'uploadLimit', 'maxActiveDownloads', 'maxActiveSeeds'),
  ...all('shown', 'downloadDir', 'categories', 'minFreeSpace', 'defaultClient'),
  ...all('shown', 'libraryDir', 'filmLibraryDir', 'episodePattern', 'filmPattern', 'mediaServer'),
  ...all('shown', 'engineEnabled', 'dht', 'lsd', 'portForwarding', 'requireEncryption', 'torrentPort', 'publish'),
}

/** The other kinds name programs, or files that lie beside them. */
export const BROWSER_IMPORTS: readonly ImportKind[] = ['opml', 'rules']

export const WHERE_TO_CHANGE = 'in Weir’s own window or with the weir command'

export function isForBrowsers(name: string): name is keyof typeof calls {
  return Object.hasOwn(calls, name) && (calls as Record<string, Call>)[name]?.isForBrowsers === true
}

export function declaredUse(fields: Fields, field: string): Use | undefined {
  return Object.hasOwn(fields, field) ? fields[field] : undefined
}

export function isChangeable(use: Use | undefined): boolean {
  return use !== undefined && use !== 'shown'
}
