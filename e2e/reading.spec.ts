import { resize } from './support/app'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { articles, button, callerOf, rowsOf, subscribe, watchShell } from './support/window'

test('articles are read, marked, filtered and copied from the keyboard', async ({ site, launch }) => {
  const weir = await launch()
  const { page, app } = weir
  const opened = await watchShell(weir)
  const [first, ...rest] = articles(['Amber Harbor S01E03', 'Amber Harbor S01E02', 'Quiet Reef S01E01'])
  await subscribe(page, site, 'Shows', [{ title: '', ...first, description: '<p>A <b>foggy</b> night</p>' }, ...rest])
  await subscribe(page, site, 'News', [{ title: 'Tide tables', link: site.url('/tides'), date: new Date(2020, 1) }])
  const feeds = page.getByRole('listbox', { name: 'Feeds' })
  const rows = rowsOf(page, 'Articles')
  const press = (key: string) => page.keyboard.press(key)
  const clipboard = () => app.evaluate(({ clipboard }) => clipboard.readText())
  const weight = (index: number) => rows.nth(index).locator('.title')

  await expect(feeds.getByRole('option')).toHaveText(['All feeds 4', 'Shows 3', 'News 1'])
  await expect(rows.last()).toHaveText(/Tide tables.*2020.*News/)
  const heading = await button(page, 'Title').boundingBox()
  expect((await weight(0).boundingBox())?.x).toBe(heading?.x)

  await test.step('arrows walk and cross the lists, and choosing marks read', async () => {
    await feeds.focus()
    await press('ArrowDown')
    await expect(rows).toHaveCount(3)
    await press('ArrowRight')
    await expect(page.getByRole('article').getByText('A foggy night', { exact: true })).toBeVisible()
    await expect(weight(0)).toHaveCSS('font-weight', '400')
    await expect(weight(1)).toHaveCSS('font-weight', '650')
    await expect(feeds.getByRole('option')).toHaveText(['All feeds 3', 'Shows 2', 'News 1'])
    await press('m')
    await expect(feeds.getByRole('option').nth(1)).toHaveText('Shows 3')
    await press('ControlOrMeta+c')
    await expect.poll(clipboard).toBe(first?.torrent)
  })

  await test.step('Unread only keeps the row that is being read', async () => {
    await press('m')
    await page.getByLabel('Unread only').check()
    await expect(rows).toHaveText([/S01E02/, /Quiet Reef/])
    await rows.first().click()
    await expect(feeds.getByRole('option').nth(1)).toHaveText('Shows 1')
    await expect(rows).toHaveCount(2)
    await press('u')
    await expect(rows).toHaveCount(3)
  })

  await test.step('letters typed in the filter box are only letters', async () => {
    await rows.first().click()
    await press('ControlOrMeta+f')
    await page.keyboard.type('aMber now')
    await expect(page.getByText('No title has those words')).toBeVisible()
    await page.getByLabel('Filter articles').fill('amber')
    await expect(rows).toHaveCount(2)
    await expect(page.getByRole('dialog')).toHaveCount(0)
    await expect(feeds.getByRole('option').nth(1)).toHaveText('Shows 1')
    await press('Escape')
    await expect(rows).toHaveCount(3)
    await press('ArrowDown')
    await expect(page.getByRole('grid')).toBeFocused()
    await press('Shift+M')
    await expect(feeds.getByRole('option')).toHaveText(['All feeds 1', 'Shows', 'News 1'])
  })

  await test.step('an article without a torrent offers its page', async () => {
    await press('ArrowLeft')
    await press('ArrowDown')
    await press('ArrowRight')
    await page
      .getByRole('article')
      .getByRole('button', { name: /\/tides/ })
      .click()
    await expect.poll(opened).toEqual([site.url('/tides')])
    await rows.first().click()
    await press('ControlOrMeta+c')
    await expect.poll(clipboard).toBe(site.url('/tides'))
  })

  await test.step('several are chosen with Shift, Ctrl and Ctrl+A', async () => {
    await feeds.getByRole('option').first().click()
    await expect(rows).toHaveCount(4)
    await rows.first().click()
    await press('Shift+ArrowDown')
    await rows.nth(3).click({ modifiers: ['ControlOrMeta'] })
    await expect(page.getByRole('row', { selected: true })).toHaveText([/S01E03/, /S01E02/, /Tide/])
    await press('m')
    await expect(feeds.getByRole('option')).toHaveText(['All feeds 3', 'Shows 2', 'News 1'])
    await press('ControlOrMeta+a')
    await expect(page.getByText('4 articles chosen')).toBeVisible()
  })
})

test('sort, columns, panes and the window are remembered', async ({ site, launch }) => {
  const first = await launch()
  const sized = articles(['Beta', 'Alpha', 'Gamma']).map((item, n) => ({ ...item, size: 9e8 - n * 1e8, seeders: n }))
  await subscribe(first.page, site, 'Shows', sized)
  const rows = rowsOf(first.page, 'Articles')
  await button(first.page, 'Seeders').click()
  await expect(rows).toHaveText([/Gamma/, /Alpha/, /Beta/])
  await button(first.page, 'Size').click()
  await expect(rows).toHaveText([/Beta.*MB/, /Alpha/, /Gamma/])
  await button(first.page, 'Title').click()

  const edge = await first.page.getByLabel('Width of Feed', { exact: true }).boundingBox()
  const { x = 0, y = 0 } = edge ?? {}
  await first.page.mouse.move(x, y + 5)
  await first.page.mouse.down()
  await first.page.mouse.move(x - 50, y + 5, { steps: 3 })
  await first.page.mouse.up()
  await first.page.getByLabel('Width of the feed list').press('ArrowRight')
  await first.page.getByLabel('Height of the article').press('ArrowUp')
  await expect.poll(async () => (await callerOf(first.page)('settings.get', {})).layout.readerHeight).toBe(276)
  await resize(first, { width: 1000, height: 700 })
  await first.close()

  const { page } = await launch()
  expect((await callerOf(page)('settings.get', {})).window?.width).toBe(1000)
  await expect(rowsOf(page, 'Articles')).toHaveText([/Alpha/, /Beta/, /Gamma/])
  await expect(page.getByRole('columnheader').last()).toHaveCSS('width', '182px')
  await expect(page.getByRole('listbox', { name: 'Feeds' })).toHaveCSS('width', '256px')
  await expect(page.getByRole('region', { name: 'the article' })).toHaveCSS('height', '276px')
  // The keys work from the start, without a click.
  await page.keyboard.press('ArrowDown')
  await expect(page.getByRole('article', { name: 'Alpha' })).toBeVisible()
})

test('thousands of articles scroll, and a refresh moves neither selection nor view', async ({ site, launch }) => {
  const { page } = await launch()
  const numbered = (from: number, count: number) =>
    articles(
      Array.from({ length: count }, (_, n) => `Reel ${from + n} of many`),
      from,
    )
  await subscribe(page, site, 'Part0', numbered(10, 390))
  for (let part = 1; part < 8; part++) await subscribe(page, site, `Part${part}`, numbered(part * 400, 400))
  const grid = page.getByRole('grid', { name: 'Articles' })
  const rows = rowsOf(page, 'Articles')
  await expect(grid).toHaveAttribute('aria-rowcount', '3191')

  await grid.press('End')
  await expect(page.getByRole('row', { selected: true })).toContainText('Reel 3199 of')
  expect(await rows.count()).toBeLessThan(50)

  await grid.evaluate((element) => element.scrollTo(0, 1500 * 29))
  const row = rows.filter({ hasText: 'Reel 1515 of' })
  await row.click()
  const place = await row.boundingBox()
  site.serve('/Part0', rss('Part0', numbered(0, 400)))
  await page.keyboard.press('F5')
  await expect(grid).toHaveAttribute('aria-rowcount', '3201')
  await expect(row).toHaveAttribute('aria-selected', 'true')
  expect(await row.boundingBox()).toEqual(place)

  await page.keyboard.press('Escape')
  await page.keyboard.press('ControlOrMeta+3')
  expect(await row.boundingBox()).toEqual(place)
  await page.keyboard.press('ArrowDown')
  await expect(page.getByRole('article')).toContainText('Reel 1516 of')
})

test('beside a filter, the button marks only what is listed', async ({ site, launch }) => {
  const { page } = await launch()
  await subscribe(page, site, 'Birds', [{ title: 'Red kite' }, { title: 'Red grouse' }, { title: 'Grey heron' }])
  await page.getByLabel('Filter articles').fill('red')
  await expect(rowsOf(page, 'Articles')).toHaveCount(2)
  await page.getByRole('button', { name: 'Mark these read' }).click()
  await expect(page.getByRole('option', { name: 'Birds 1' })).toBeVisible()
})

test('Ctrl+A and M mark a long list read, though every row near the view is read already', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  await subscribe(page, site, 'Shows', articles(Array.from({ length: 500 }, (_, at) => `Tide ${at}`)))
  await call('articles.mark', { ids: await call('articles.ids', { from: 0, to: 149 }), read: true })
  const feed = page.getByRole('listbox', { name: 'Feeds' }).getByRole('option').last()
  await expect(feed).toHaveText('Shows 350')

  await rowsOf(page, 'Articles').first().click()
  await page.keyboard.press('ControlOrMeta+a')
  await expect(page.getByText('500 articles chosen')).toBeVisible()
  await page.keyboard.press('m')
  await expect(feed).toHaveText('Shows')
  await page.keyboard.press('m')
  await expect(feed).toHaveText('Shows 500')
})
