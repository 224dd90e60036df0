import type { ServerResponse } from 'node:http'
import { fakeMagnet, rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { articles, button, callerOf, rowsOf, subscribe } from './support/window'

const ATOM = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Almanac</title>
  <entry><id>1</id><title>Spring tides</title></entry></feed>`

test('feeds are added, refreshed, edited and removed', async ({ site, launch }) => {
  const { page } = await launch()
  const dialog = page.getByRole('dialog')
  const feeds = page.getByRole('listbox', { name: 'Feeds', exact: true }).getByRole('option')
  const asked = (path: string) => site.requests.filter((request) => request.path === path).length
  site.serve('/shows', rss('Harbor TV', articles(['Amber Harbor S01E01'])))
  site.serve('/atom', ATOM)

  await test.step('N checks the address, and a blank name takes the title', async () => {
    await expect(button(page, 'Add your first feed…')).toBeFocused()
    await page.keyboard.press('n')
    await expect(page.getByLabel('URL')).toHaveValue('')
    await page.getByLabel('URL').fill(site.url('/nothing'))
    await page.keyboard.press('Enter')
    await expect(dialog.getByRole('alert')).toContainText('404')
    await page.getByLabel('URL').fill(site.url('/shows'))
    await expect(dialog.getByRole('region', { name: 'Preview' })).toContainText('Amber Harbor S01E01')
    await page.keyboard.press('Enter')
    await expect(feeds).toHaveText(['All feeds 1', 'Harbor TV 1'])
  })

  await test.step('Settings adds one with its own name and interval', async () => {
    await page.keyboard.press('ControlOrMeta+,')
    await button(page, 'Add feed…').click()
    await page.getByLabel('URL').fill(site.url('/atom'))
    await dialog.getByLabel('Name', { exact: true }).fill('Tides')
    await dialog.getByLabel('Refresh every (minutes)').fill('4')
    await expect(button(dialog, 'Add')).toBeDisabled()
    await dialog.getByLabel('Refresh every (minutes)').fill('10')
    await button(dialog, 'Add').click()
    await expect(button(page, 'Add feed…')).toBeFocused()
    await expect(page.getByRole('contentinfo')).toContainText(/Next refresh in (9|10) min/)
    await page.keyboard.press('ControlOrMeta+r')
    await expect(rowsOf(page, 'Articles')).toHaveText([/Spring tides/])
  })

  await test.step('F5 refreshes the chosen feed, with a glyph meanwhile and after a failure', async () => {
    const before = asked('/shows')
    const held = new Promise<ServerResponse>((hold) => site.serve('/atom', (_, response) => hold(response)))
    await page.keyboard.press('F5')
    await expect(feeds.last().getByRole('img', { name: 'refreshing' })).toBeVisible()
    ;(await held).writeHead(404).end()
    await expect(feeds.last().getByRole('img', { name: 'last error: the server answered 404' })).toBeVisible()
    await expect(page.getByText('Tides: last error: the server answered 404')).toBeVisible()
    expect(asked('/shows')).toBe(before)
  })

  await test.step('Shift+F5 refreshes every feed, and read marks stay', async () => {
    await rowsOf(page, 'Articles').click()
    site.serve('/atom', ATOM.replace('</feed>', '<entry><id>2</id><title>Neap tides</title></entry></feed>'))
    await page.keyboard.press('Shift+F5')
    await expect(rowsOf(page, 'Articles')).toHaveCount(2)
    await expect(feeds.last()).toHaveText('Tides 1')
    await expect(feeds.last().getByRole('img')).toHaveCount(0)
    await expect.poll(() => site.requests.findLast(({ path }) => path === '/shows')?.status).toBe(304)
  })

  await test.step('the right-click menu edits, and Delete asks and leaves the torrents', async () => {
    await feeds.nth(1).click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Edit Feed…' }).click()
    await dialog.getByLabel('Name', { exact: true }).fill('Shows')
    await page.keyboard.press('Enter')
    await expect(feeds.nth(1)).toHaveText('Shows 1')
    await rowsOf(page, 'Articles').click()
    await page.keyboard.press('d')
    await expect(page.getByRole('article')).toContainText('Added by you')
    await page.keyboard.press('Delete')
    await page.keyboard.press('ArrowLeft')
    await expect(page.getByRole('listbox', { name: 'Feeds' })).toBeFocused()
    await page.keyboard.press('Delete')
    await expect(dialog).toContainText('The torrents already added stay')
    await page.keyboard.press('Escape')
    await expect(dialog).toHaveCount(0)
    await expect(feeds).toHaveCount(3)
    await page.keyboard.press('Delete')
    await button(dialog, 'Remove').press('Enter')
    await expect(feeds).toHaveText(['All feeds 1', 'Tides 1'])
    expect(await callerOf(page)('transfers.list', {})).toHaveLength(1)
  })
})

test('a torrent is found wherever an article names it, and a feed keeps its newest 500', async ({ site, launch }) => {
  const { page, app } = await launch()
  const items = [
    { title: 'Enclosure', torrent: fakeMagnet(0) },
    { title: 'Link', link: fakeMagnet(1) },
    { title: 'Guid', guid: fakeMagnet(2) },
    { title: 'Text', description: `<a href="${fakeMagnet(3)}">here</a>` },
    { title: 'Element', extra: `<torrent:magnetURI>${fakeMagnet(4)}</torrent:magnetURI>` },
    { title: 'Hash', extra: `<torrent:infoHash>${fakeMagnet(5).slice(-40)}</torrent:infoHash>` },
  ]
  await subscribe(page, site, 'Mixed', items)
  for (const [index, { title }] of items.entries()) {
    await rowsOf(page, 'Articles').filter({ hasText: title }).click()
    await page.keyboard.press('ControlOrMeta+c')
    await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toContain(fakeMagnet(index))
  }

  await subscribe(page, site, 'Long', articles(Array.from({ length: 520 }, (_, n) => `Reel ${n + 1}.`)))
  await page.getByRole('option', { name: 'Long 500' }).click()
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '501')
  await page.getByRole('grid').press('End')
  await expect(page.getByRole('article', { name: 'Reel 500.' })).toBeVisible()
})
