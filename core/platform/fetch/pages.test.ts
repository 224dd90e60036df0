import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { DAY, MINUTE } from '../../../shared/util/units'
import { parseHtml, select } from '../markup/dom'
import { anonymousSite } from './credentials'

async function cacheOf() {
  const core = await startCore()
  const url = core.site.url('/page')
  const get = async (more = {}) => core.weir.services.pages.get({ url, site: anonymousSite(url), ...more })
  return { core, get, statuses: () => core.site.requests.map(({ status }) => status) }
}

test('a page is kept compressed, used within its max-age, revalidated after, and forgotten past its lifetime', async () => {
  const { core, get, statuses } = await cacheOf()
  core.site.serve('/page', 'Hello', { 'cache-control': 'public, max-age=60' })
  await get()
  await get()
  await core.passTime(2 * MINUTE)
  expect(String((await get()).bytes)).toBe('Hello')
  await core.passTime(8 * DAY)
  await get()
  expect(statuses()).toEqual([200, 304, 200])
  const dir = join(core.profile.configDir, 'cache', 'pages')
  expect(String(gunzipSync(await readFile(join(dir, (await readdir(dir))[0]))))).toMatch(/Hello$/)
})

test('a copy stands in for a site that is down, if that is allowed, but not for a page that is gone', async () => {
  const { core, get } = await cacheOf()
  core.site.serve('/page', 'Hello')
  await get()
  core.site.serve('/page', (_, response) => response.writeHead(502).end('Down'))
  await expect(get()).rejects.toThrow(/502/)
  expect(await get({ mayStandIn: true })).toMatchObject({
    bytes: Buffer.from('Hello'),
    standsInBecause: 'the server answered 502',
  })
  core.site.serve('/page', (_, response) => response.writeHead(404).end())
  await expect(get({ mayStandIn: true })).rejects.toThrow(/404/)
})

test('what was fetched with one feed’s cookie is not given to another', async () => {
  const { core, get } = await cacheOf()
  core.site.serve('/page', ({ headers }, response) =>
    response.writeHead(200, { 'cache-control': 'max-age=60' }).end(headers.cookie ?? 'public'),
  )
  const site = anonymousSite(core.site.url('/'))
  await get({ site: { ...site, access: { ...site.access, cookie: 'secret' } } })
  expect(String((await get()).bytes)).toBe('public')
})

test('CSS and XPath select from a page as a browser builds it', () => {
  const { document, resolve } = parseHtml(
    '<base href=/list/><table><tr><td><A class=t HREF="1?a&amp;b">One<td><a href=2>Two</table>',
    'https://a.test/',
  )
  const texts = (selector) => select(document, selector).map((node) => node.textContent ?? node.nodeValue)
  expect([texts('tbody a.t'), texts('//td[2]/a'), texts('//a[contains(., "One")]/@href')]).toEqual([
    ['One'],
    ['Two'],
    ['1?a&b'],
  ])
  expect([resolve('1?a&b'), resolve('javascript:x')]).toEqual(['https://a.test/list/1?a&b', null])
  expect(() => texts('//a[')).toThrow(/not an XPath/)
  expect(() => parseHtml('<div>'.repeat(5000), 'https://a.test/')).toThrow(/nested more than/)
})
