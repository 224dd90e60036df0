import type { Locator, Page } from '@playwright/test'
import { expectAxeClean } from './support/axe'
import { rss } from './support/feed-xml'
import { DESKTOP, expect, PHONE, signIn, test } from './support/web'
import { articles, button, rowsOf } from './support/window'

const tab = (page: Page, name: string): Locator => page.getByRole('navigation').getByRole('button', { name })
const heading = (page: Page): Locator => page.getByRole('banner').getByRole('heading', { level: 2 })
const depth = (page: Page): Promise<number> => page.evaluate(() => history.state.depth)
const edges = (part: Locator): Promise<DOMRect> => part.evaluate((element) => element.getBoundingClientRect().toJSON())

async function addFeed(web, site, name: string, folder = '') {
  site.serve(`/${name}`, rss(name, articles([`${name}.S01E02.1080p.WEB-GULL`, `${name}.S01E01.1080p.WEB-GULL`])))
  return web.call('feeds.add', { feed: { url: site.url(`/${name}`), folder } })
}

test('a pane closes when its feed or folder is removed elsewhere, and the message covers no button', async ({
  web,
  browse,
  site,
}) => {
  const ebb = await addFeed(web, site, 'Ebb')
  const flood = await addFeed(web, site, 'Flood', 'Drama')
  await addFeed(web, site, 'Slack')
  const page = await signIn(await browse(PHONE), web.url)

  await page.getByRole('option', { name: 'Ebb' }).tap()
  await rowsOf(page, 'Articles').first().tap()
  await web.call('feeds.remove', { id: ebb.id })
  await expect(heading(page)).toHaveText('Feeds')
  await expect.poll(() => depth(page)).toBe(0)

  await page.getByRole('option', { name: 'Drama' }).tap()
  await expect(heading(page)).toHaveText('Drama')
  await web.call('feeds.remove', { id: flood.id })
  await expect(heading(page)).toHaveText('Feeds')

  const last = await addFeed(web, site, 'Neap')
  await page.getByRole('option', { name: 'Slack' }).tap()
  await rowsOf(page, 'Articles').first().tap()
  await web.call('feeds.remove', { id: last.id })
  const message = await edges(page.locator('.toast', { hasText: 'Neap' }))
  expect(message.bottom).toBeLessThanOrEqual((await edges(button(page, 'Next'))).top)
  await expect(heading(page)).toHaveText('Article')
})

test('the open folder stays open when it is renamed', async ({ web, browse, site }) => {
  await addFeed(web, site, 'Flood', 'Drama')
  const page = await signIn(await browse(PHONE), web.url)
  await page.getByRole('option', { name: 'Drama' }).tap()
  await button(page, 'More').tap()
  await page.getByRole('menuitem', { name: 'Rename Folder' }).tap()
  await page.getByRole('dialog').locator('input').fill('Series')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(heading(page)).toHaveText('Series')
  await expect(rowsOf(page, 'Articles')).toHaveCount(2)
})

test('a menu closes when its transfer or rule is removed elsewhere', async ({ web, browse, site }) => {
  site.serve('/tv', rss('TV', articles(['Ebb', 'Flood', 'Slack'])))
  await web.call('feeds.add', { feed: { url: site.url('/tv') } })
  const rule = await web.call('rules.add', { rule: { name: 'Ebb', mustContain: 'ebb' } })
  await web.call('rules.add', { rule: { name: 'Others', mustContain: 'flood|slack' } })
  await web.call('rules.run', {})
  const page = await signIn(await browse(PHONE), web.url)
  async function expectMenuToClose(remove: () => Promise<unknown>) {
    await expect(page.getByRole('menu')).toBeVisible()
    await remove()
    await expect(page.getByRole('menu')).toBeHidden()
  }
  async function removeTransfer(name: string) {
    const { infoHash } = (await web.call('transfers.list', {})).find((transfer) => transfer.name === name)
    await web.call('transfers.remove', { infoHash, deleteFiles: false })
  }

  await tab(page, 'Transfers').tap()
  await rowsOf(page, 'Transfers').filter({ hasText: 'Flood' }).tap()
  await button(page, 'More').tap()
  await expectMenuToClose(() => removeTransfer('Flood'))
  await expect(heading(page)).toHaveText('Transfers')
  await button(rowsOf(page, 'Transfers').filter({ hasText: 'Slack' }), 'More for this row').tap()
  await expectMenuToClose(() => removeTransfer('Slack'))

  await tab(page, 'Rules').tap()
  await button(rowsOf(page, 'Rules').first(), 'More for this row').tap()
  await expectMenuToClose(() => web.call('rules.remove', { ids: [rule.id] }))
})

test('a lost connection stays in sight over a later dialog, which saves once Weir is back', async ({
  web,
  browse,
  site,
}) => {
  await addFeed(web, site, 'Ebb')
  await web.call('rules.add', { rule: { name: 'Tides', mustContain: 'flood' } })
  const page = await signIn(await browse({ ...PHONE, colorScheme: 'dark' }), web.url)
  await tab(page, 'Rules').tap()
  await expect(page.getByText('No match yet')).toBeVisible()

  await web.stop('SIGKILL')
  const notice = page.getByText('The connection to Weir is lost')
  const { bottom, ...strip } = await edges(notice)
  expect(bottom).toBeLessThanOrEqual((await edges(heading(page))).top)
  await expectAxeClean(page, 'lost connection')
  // Under a dialog the notice is inert, so only its pixels tell whether it is on top.
  const picture = () => page.screenshot({ clip: strip })
  const uncovered = await picture()
  await rowsOf(page, 'Rules').first().tap()
  await page.getByLabel('Must contain').fill('ebb')
  expect((await picture()).equals(uncovered)).toBe(true)
  expect(bottom).toBeLessThanOrEqual((await edges(page.getByRole('heading', { name: 'Edit rule' }))).top)

  await web.start()
  await expect(notice).toBeHidden()
  await page.getByRole('button', { name: /^Save and/ }).tap()
  await expect(rowsOf(page, 'Rules').getByText(/· Ebb\.S01E0/)).toBeInViewport({ ratio: 1 })
})

test('a menu and choosing end when a resize changes the layout', async ({ web, browse, site }) => {
  await addFeed(web, site, 'Ebb')
  const narrow = { width: 600, height: 800 }
  const page = await signIn(await browse({ viewport: narrow }), web.url)
  await button(page, 'Choose several').click()
  await page.getByRole('option', { name: 'Ebb' }).click()
  await expect.poll(() => depth(page)).toBe(1)
  await page.setViewportSize(DESKTOP.viewport)
  await expect.poll(() => depth(page)).toBe(0)

  await rowsOf(page, 'Articles').first().click({ button: 'right' })
  await expect(page.getByRole('menu')).toBeVisible()
  await page.setViewportSize(narrow)
  await expect(page.getByRole('menu')).toBeHidden()
  await expect(heading(page)).toHaveText('Feeds')
})
