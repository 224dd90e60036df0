import { feedIdOf, torrentLinkOf } from '../../../shared/model/article'
import { WeirError } from '../../../shared/util/errors'
import { holdsSecret, MASK, namesSecret } from '../../../shared/util/secrets'
import { hasCredentials } from '../../platform/fetch/credentials'
import type { Needs } from './guard'

/**
 * The address at which a browser opens an article's page. A public story's is whole, although its id may look like a
 * key. Any other loses its secret parameters, and the browser's own login at the site takes their place.
 */
export async function pageLinkFor({ call, services, masker }: Needs, id: string): Promise<string | null> {
  const link = await call('articles.pageLink', { id })
  if (link === null) return null
  const article = services.articles.get(id)
  const site = services.sources.siteIn(feedIdOf(id), article)
  const isPublic = !hasCredentials(site) && !holdsSecret(site.url) && torrentLinkOf(article) === null
  if (isPublic && !namesSecret(link) && !masker.repeatsSecret(link)) return link

  const url = new URL(masker.mask(link))
  for (const [name, value] of [...url.searchParams]) if (value.includes(MASK)) url.searchParams.delete(name)
  url.username = ''
  if (url.href.includes(MASK))
    throw new WeirError('This page’s address holds a passkey, so it opens only from Weir’s own window')
  return url.href
}
