import { readdir } from 'node:fs/promises'
import type { Locator, Page } from '@playwright/test'
import { expectAxeClean } from './support/axe'
import { rss } from './support/feed-xml'
import { stageShow } from './support/show'
import { expect, PHONE, signIn, test } from './support/web'
import { articles, button, rowsOf } from './support/window'

/** What scrolls sideways, sticks out of the screen, is too small for a finger, or would make iOS zoom in. */
function misfits(): string[] {
  const top = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body
  function faultOf(element: Element) {
    const { left, right, height } = element.getBoundingClientRect()
    const { overflowX, fontSize } = getComputedStyle(element)
    if (overflowX === 'auto' && element.scrollWidth > element.clientWidth + 1) return 'scrolls sideways'
    if (!element.matches('button, select, textarea, input:not([type=checkbox])')) return null
    if (left < -1 || right > document.documentElement.clientWidth + 1) return 'sticks out'
    if (height < 39) return 'is too small'
    return !element.matches('button') && Number.parseFloat(fontSize) < 16 ? 'has small text' : null
  }
  return [...top.querySelectorAll('*')]
    .filter((element) => element.checkVisibility({ visibilityProperty: true }) && faultOf(element))
    .map((element) => `${element.outerHTML.slice(0, 120)} ${faultOf(element)}`)
}

async function inspect(page: Page, name: string) {
  expect.soft(await page.evaluate(misfits), name).toEqual([])
  await expectAxeClean(page, name)
  for (const [width, height] of [
    [320, 568],
    [844, 390],
    [768, 1024],
  ] as const) {
    await page.setViewportSize({ width, height })
    await page.evaluate(() => new Promise(requestAnimationFrame))
    expect.soft(await page.evaluate(misfits), `${name} at ${width} px`).toEqual([])
  }
  await page.setViewportSize(PHONE.viewport)
}

const tab = (page: Page, name: string): Locator => page.getByRole('navigation').getByRole('button', { name })
const heading = (page: Page): Locator => page.getByRole('banner').getByRole('heading', { level: 2 })
const back = (page: Page): Promise<void> => page.evaluate(() => history.back())
const depth = (page: Page): Promise<number> => page.evaluate(() => history.state.depth)

test('by taps: a feed is added and read, and its downloads are managed', async ({
  web,
  browse,
  site,
  swarm,
  profile,
}) => {
  const show = await stageShow(site, swarm)
  show.release()
  const page = await signIn(await browse(PHONE), web.url)
  await inspect(page, 'welcome')

  await button(page, 'Add your first feed…').tap()
  await expect(page.getByRole('dialog')).toBeFocused()
  await page.getByLabel('URL').fill(show.feedUrl)
  await inspect(page, 'add feed')
  await button(page, 'Add').tap()
  const feed = page.getByRole('option', { name: 'Harbor TV 5' })
  await expect(feed).toBeVisible()
  await inspect(page, 'feeds')
  await feed.tap()
  await expect(heading(page)).toHaveText('Harbor TV')
  await expect(feed).toBeHidden()
  await inspect(page, 'articles')

  const article = (title: string) => rowsOf(page, 'Articles').filter({ hasText: title })
  await article('S01E02').tap()
  await expect(page.getByRole('article')).toContainText('Amber.Harbor.S01E02')
  await inspect(page, 'reader')
  await button(page, 'Download').tap()
  await back(page)
  await button(article('S01E03.1080p'), 'More for this row').tap()
  await inspect(page, 'menu')
  await page.getByRole('menuitem', { name: 'Download' }).tap()
  await expect.poll(() => show.isDownloaded(profile), { timeout: 30_000 }).toBe(true)

  await tab(page, 'Transfers').tap()
  const transfers = rowsOf(page, 'Transfers')
  await expect(transfers).toHaveText([/Seeding/, /Seeding/])
  await inspect(page, 'transfers')
  await button(page, 'Choose several').tap()
  await transfers.first().tap()
  await transfers.last().tap()
  await button(page, 'More').tap()
  await page.getByRole('menuitem', { name: 'Pause' }).tap()
  await expect
    .poll(async () => (await web.call('transfers.list', {})).map(({ state }) => state))
    .not.toContain('seeding')

  await transfers.filter({ hasText: 'S01E03' }).tap()
  await button(page, 'Resume').tap()
  await expect(page.getByRole('region', { name: 'the details' })).toContainText('Seeding')
  await inspect(page, 'transfer')
  await button(page, 'Remove…').tap()
  await inspect(page, 'remove')
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /delete/i })
    .tap()
  await expect(transfers).toHaveText([/S01E02/])
  await expect.poll(() => readdir(profile.downloadDir)).toEqual(['Amber.Harbor.S01E02.1080p.WEB-GRP.mkv'])

  for (const [name, grid] of [
    ['History', 'History'],
    ['Event Log', 'Events'],
  ] as const) {
    await tab(page, name).tap()
    await rowsOf(page, grid).first().tap()
    await inspect(page, name)
  }
})

test('by taps: a show is followed, a question answered and a rule edited', async ({ web, browse, site }) => {
  const titles = [
    'Low.Tide.UK.S01E03',
    'Low.Tide.S01E02',
    'Ebb.S01E03',
    'The.Long.Way.Round.the.Northern.Breakwater.S01E04.A.Night.at.the.Lock',
  ].map((title) => `${title}.1080p.WEB-GULL`)
  site.serve('/tv', rss('TV', articles(titles.slice(1), 1)))
  await web.call('feeds.add', { feed: { url: site.url('/tv') } })
  await web.call('rules.add', { rule: { name: 'Ebb', mustContain: 'ebb 2160p' } })
  await web.call('settings.set', { changes: { autoDownload: true } })
  const page = await signIn(await browse(PHONE), web.url)

  await page.getByRole('option', { name: 'All feeds' }).tap()
  await rowsOf(page, 'Articles').filter({ hasText: 'Low.Tide' }).tap()
  await button(page, 'Follow…').tap()
  await expect(page.getByRole('list', { name: 'Matches' })).toBeInViewport()
  await inspect(page, 'follow')
  await button(page, 'Follow').tap()
  await expect(page.getByRole('dialog')).toBeHidden()

  site.serve('/tv', rss('TV', articles(titles)))
  await button(page, 'Back').tap()
  await button(page, 'Refresh').tap()
  await tab(page, 'Shows').tap()
  await expect(page.getByText('Is “Low Tide UK” the same show as “Low Tide”?')).toBeVisible()
  await inspect(page, 'shows')
  await page.getByRole('button', { name: /^Yes/ }).tap()
  await page.getByRole('gridcell', { name: /episode 3: downloading/ }).tap()
  await expect(page.getByRole('list', { name: 'Releases' })).toContainText('Low.Tide.UK.S01E03')
  await inspect(page, 'episode')
  await button(page, 'Previous episode').tap()
  await expect(page.getByRole('list', { name: 'Releases' })).toContainText('Low.Tide.S01E02')

  await tab(page, 'Rules').tap()
  await inspect(page, 'rules')
  await rowsOf(page, 'Rules').filter({ hasText: 'Ebb' }).tap()
  await expect(page.getByText('0 matches')).toBeVisible()
  await page.getByLabel('Must contain').fill('ebb')
  await inspect(page, 'rule')
  // This is the height that a keyboard leaves.
  await page.setViewportSize({ width: 390, height: 480 })
  await expect(page.getByRole('list', { name: 'Matches' }).getByText('S01E03')).toBeInViewport()
  await expect(page.getByLabel('Must contain')).toBeInViewport()
  for (const _ of [1, 2]) {
    await back(page)
    await expect(page.getByRole('dialog', { name: 'Discard your changes?' })).toBeVisible()
    await back(page)
    await expect(page.getByRole('dialog')).toHaveCount(1)
  }
  await button(page, 'Save').tap()
  await expect.poll(() => web.call('rules.list', {})).toContainEqual(expect.objectContaining({ mustContain: 'ebb' }))
})

test('Back undoes one step at a time and then leaves, whatever Forward and a reload did', async ({
  web,
  browse,
  site,
}) => {
  const titles = Array.from({ length: 300 }, (_, index) => `Tide table ${index}`)
  site.serve('/tides', rss('Tides', articles(titles)))
  await web.call('feeds.add', { feed: { url: site.url('/tides') } })
  const page = await signIn(await browse(PHONE), web.url)

  await page.getByRole('option', { name: 'Tides' }).tap()
  await expect(rowsOf(page, 'Articles').first()).toBeVisible()
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight))
  const last = rowsOf(page, 'Articles').filter({ hasText: 'Tide table 299' })
  await last.tap()
  await expect(button(page, 'Next')).toBeDisabled()
  await button(page, 'Previous').tap()
  await expect(page.getByRole('article')).toContainText('Tide table 298')
  await button(page, 'More').tap()
  await back(page)
  await expect(page.getByRole('menu')).toBeHidden()
  await expect(heading(page)).toHaveText('Article')
  await back(page)
  await expect(last).toBeInViewport()

  await button(page, 'Commands').tap()
  await inspect(page, 'commands')
  await page.getByRole('option', { name: 'Settings…' }).tap()
  await inspect(page, 'settings')
  for (const name of await page.getByRole('listbox').getByRole('option').allInnerTexts()) {
    await page.getByRole('option', { name }).tap()
    await expect(heading(page)).toHaveText(name)
    await inspect(page, `settings ${name}`)
    await button(page, 'Back').tap()
  }
  await expect.poll(() => depth(page)).toBe(2)
  await page.evaluate(
    () =>
      new Promise((moved) => {
        addEventListener('popstate', moved)
        history.forward()
      }),
  )
  await expect.poll(() => depth(page)).toBe(2)
  await expect(heading(page)).toHaveText('Settings')

  await page.reload()
  await expect(heading(page)).toHaveText('Settings')
  await expect.poll(() => depth(page)).toBe(1)
  await back(page)
  await expect(heading(page)).toHaveText('Feeds')
  expect(page.url()).toBe(web.url)
  await page.goBack()
  expect(page.url()).toBe('about:blank')
})

test('the other dialogs and grouped episodes fit a phone, and a tap beside a menu only closes it', async ({
  web,
  browse,
  site,
}) => {
  const titles = ['1080p.WEB-GULL', '720p.HDTV-OTTER', '2160p.WEB.DDP5.1.HDR.H.265-MOSS'].flatMap((kind) =>
    ['Low.Tide.S01E01', 'The.Long.Way.Round.the.Northern.Breakwater.S01E04.A.Night.at.the.Lock'].map(
      (name) => `${name}.${kind}`,
    ),
  )
  site.serve(
    '/tv',
    rss(
      'Television from the northern harbours',
      articles(titles).map((item) => ({ ...item, size: 1_400_000_000, seeders: 1234 })),
    ),
  )
  await web.call('feeds.add', { feed: { url: site.url('/tv'), folder: 'Television/Drama' } })
  await web.call('rules.add', { rule: { name: 'Tide', mustContain: 'tide' } })
  const page = await signIn(await browse(PHONE), web.url)
  await page.getByRole('option', { name: 'All feeds' }).tap()
  await inspect(page, 'long titles')
  await button(page, 'More').tap()
  await page.touchscreen.tap(20, 20)
  await expect(page.getByRole('menu')).toBeHidden()
  await expect(heading(page)).toHaveText('All feeds')

  await button(page, 'Group').tap()
  await page.getByRole('button', { name: /^3 releases of Low Tide/ }).tap()
  await expect(rowsOf(page, 'Articles')).toHaveCount(4)
  await inspect(page, 'grouped')
  await rowsOf(page, 'Articles').first().tap()
  for (const name of [
    'Add Torrent…',
    'Why?',
    'Add Magnet or Link…',
    'New Filtered Feed…',
    'New Page Feed…',
    'Import…',
    'New Rule…',
  ]) {
    await button(page, 'Commands').tap()
    await page.getByRole('option', { name }).tap()
    await expect(page.locator('dialog > form')).toBeVisible()
    await page.locator('dialog details').evaluateAll((all) => {
      for (const one of all) one.setAttribute('open', '')
    })
    await inspect(page, name)
    await back(page)
    await expect(page.getByRole('dialog')).toBeHidden()
  }
})

test('in a wide browser the panes stay side by side, and Back closes a dialog and then a tab', async ({
  web,
  browse,
}) => {
  const page = await signIn(await browse(), web.url)
  await expect(page.getByRole('listbox', { name: 'Feeds' })).toBeVisible()
  await expect(page.getByText('Welcome to Weir')).toBeVisible()
  await tab(page, 'Rules').click()
  await button(page, 'Add…').click()
  await back(page)
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(tab(page, 'Rules')).toHaveAttribute('aria-current', 'page')
  await back(page)
  await expect(tab(page, 'RSS')).toHaveAttribute('aria-current', 'page')
})
