import type { ServerResponse } from 'node:http'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { serveIndexer } from './support/indexer'
import { startSecureSite } from './support/secure-site'
import { articles, button, callerOf, rowsOf } from './support/window'

const FREELEECH = '<torznab:attr name="downloadvolumefactor" value="0"/><type>private</type><category>5040</category>'

test('the filter’s words are searched for, and a result is read and taken', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  const held = articles(['Fern.S01E01.720p-GRP', 'Moss.S01E02.720p-GRP', 'Moss.The.Film.2031.720p-GRP'])
  const indexer = serveIndexer(
    site,
    held.map((item) => ({ ...item, size: 2 ** 30, seeders: 12, extra: FREELEECH })),
  )
  await call('feeds.add', { feed: { url: `${indexer.url}&q=Fern` } })
  site.serve('/rss?q=', rss('Slow site', []))
  site.serve('/rss', () => {})
  await call('feeds.add', { feed: { url: site.url('/rss?q=') } })
  await call('rules.add', { rule: { name: 'Moss episodes', mustContain: 'Moss S01' } })
  const rows = rowsOf(page, 'Articles')

  await page.getByLabel('Filter articles').fill('moss')
  await button(page, 'Search 2 feeds').click()
  await expect(rows).toHaveText([/Moss.S01E02.*Freeleech.*Private.*Moss episodes wants it/, /Moss.The.Film/])
  await expect(page.getByText('Searching 1 feed… 2 results for “moss” so far')).toBeVisible()
  await button(page, 'Cancel').click()
  await expect(page.getByText('The search was cancelled')).toBeVisible()

  await rows.first().click()
  await expect(page.getByRole('article').locator('.chip')).toContainText([
    '12 seeders',
    'Freeleech',
    'Private',
    'TV/HD',
  ])
  await page.keyboard.press('d')
  await expect(rows.first()).toContainText('Already')
  await button(page, 'Back to the articles').click()
  await expect(rows).toHaveText([/Moss.S01E02/])
})

test('in a small window the toolbar fits, and the cursor moves on from a result that was taken', async ({
  site,
  launch,
}) => {
  const { page, app } = await launch()
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setContentSize(900, 600))
  site.serve('/rss?q=', rss('Harbor', []))
  site.serve('/rss?q=fern', rss('Harbor', []))
  site.serve('/rss?q=moss', rss('Harbor', articles(['Moss 1', 'Moss 2', 'Moss 3'])))
  await callerOf(page)('feeds.add', { feed: { url: site.url('/rss?q=') } })
  await page.getByLabel('Filter articles').fill('fern')
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(900)
  await expect(button(page, 'Search 1 feed')).toBeVisible()
  expect(await page.locator('.toolbar:visible').evaluate((bar) => bar.scrollWidth - bar.clientWidth)).toBe(0)
  await page.keyboard.press('Enter')
  await expect(page.getByText('Try fewer words, or another spelling.')).toBeVisible()

  await page.getByLabel('Filter articles').fill('moss')
  await page.keyboard.press('Enter')
  const rows = rowsOf(page, 'Articles')
  await rows.nth(1).click()
  await page.keyboard.press('d')
  await expect(rows.nth(1).locator('.lucide')).toBeVisible()
  await page.keyboard.press('ArrowDown')
  await expect(rows.nth(2)).toHaveAttribute('aria-selected', 'true')
})

test('Add Feed gives up on an address that is corrected, and on Cancel', async ({ site, launch }) => {
  const { page } = await launch()
  const dialog = page.getByRole('dialog')
  const open = new Set<ServerResponse>()
  site.serve('/hang', (_, response) => open.add(response.on('close', () => open.delete(response))))
  site.serve('/shows', rss('Harbor TV', []))

  await button(page, 'Add your first feed…').click()
  await page.getByLabel('URL').fill(site.url('/hang'))
  await expect.poll(() => open.size).toBe(1)
  await page.getByLabel('URL').fill(site.url('/shows?q=harbor'))
  await expect(dialog.getByRole('region', { name: 'Preview' })).toContainText('Harbor TV')
  await dialog.getByText('Search: on').click()
  await expect(dialog.getByLabel('Search address')).toHaveValue(site.url('/shows?q={query}'))
  expect(open.size).toBe(0)

  await page.getByLabel('URL').fill(site.url('/hang'))
  await page.keyboard.press('Enter')
  await expect.poll(() => open.size).toBe(2)
  await button(dialog, 'Cancel').click()
  await expect.poll(() => open.size).toBe(0)
  expect(await callerOf(page)('feeds.list', {})).toEqual([])
})

test('a private certificate is accepted in Add Feed, and removed in Settings', async ({ profile, launch }) => {
  const { page } = await launch()
  const secure = await startSecureSite(profile.dir, (_, response) => response.end(rss('Attic', [])))
  try {
    await button(page, 'Add your first feed…').click()
    await page.getByLabel('URL').fill(`https://${secure.host}/feed`)
    await expect(page.getByRole('region', { name: `Certificate of ${secure.host}` })).toContainText(secure.fingerprint)
    await button(page, 'Accept this certificate').click()
    await expect(page.getByRole('region', { name: 'Preview' })).toContainText('Attic')
    await page.keyboard.press('Escape')
    await page.keyboard.press('ControlOrMeta+,')
    await page.getByRole('option', { name: 'Network' }).click()
    await button(page, `Remove ${secure.host}`).click()
    await expect(page.getByText(secure.fingerprint)).toBeHidden()
  } finally {
    secure.close()
  }
})
