import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { proposeListings, readListing } from '../../core/sources/page/extract'
import { startSite } from '../../e2e/support/site'
import type { ArticleView } from '../../shared/model/article-view'
import { listingSchema } from '../../shared/model/page-feed'
import { compare } from './feeds'
import { difference, readJson, type Suite, score } from './suite'

interface Expected {
  count: number
  first: Record<string, unknown>
}

const CONTENT_TYPE = 'text/html; charset=utf-8'

/** Stored articles are in order of date, so the page is asked which of them it lists first. */
async function firstGuid(bytes: Buffer, url: string): Promise<string | undefined> {
  const document = { bytes, url, contentType: CONTENT_TYPE }
  const [best] = await proposeListings(document)
  const { listed } = await readListing({ document, listing: listingSchema.parse({ url, index: best?.index }) })
  return listed[0]?.item.guid
}

export const listingSuite: Suite = {
  name: 'listings',
  target: 1,
  async run(casesDir, profile) {
    const folder = join(casesDir, 'listings')
    const cases = await readJson<Record<string, Expected>>(join(folder, 'expected.json'))
    const site = await startSite()
    return score(Object.entries(cases), async ({ count, first }, file) => {
      const [bytes, url] = [await readFile(join(folder, file)), site.url(`/${file}`)]
      site.serve(`/${file}`, bytes, { 'content-type': CONTENT_TYPE })
      const { id } = await profile.json<{ id: string }>('feed', 'add', url, '--page')
      const articles = await profile.json<ArticleView[]>('article', 'list', '--feed', id)
      const guid = await firstGuid(bytes, url)
      const article = articles.find((one) => one.guid === guid)
      const got: Record<string, unknown> = { ...article, dated: Boolean(article?.published) }
      return [
        ...difference('count', articles.length, count),
        ...Object.entries(first).flatMap(([key, expected]) => compare(key, got[key], expected)),
      ]
    }).finally(site.close)
  },
}
