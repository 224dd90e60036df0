import AxeBuilder from '@axe-core/playwright'
import { resize } from './support/app'
import { expect, test } from './support/fixtures'
import { articles, button, callerOf, rowsOf, subscribe } from './support/window'

test('the releases of an episode are one row, which opens by keys and by mouse', async ({ site, launch }) => {
  const weir = await launch()
  const { page } = weir
  await resize(weir, { width: 900, height: 600 })
  const titles = [
    'Amber.Harbor.S01E03.720p.WEB.x264-GULL',
    'Tide tables',
    'Amber.Harbor.S01E03.1080p.WEB.x264-MOSS',
    '[Lantern-and-Heron-Subs] Koke no Niwa to Nagai Nagai Namae no Monogatari - 02 (1080p)',
  ]
  await subscribe(page, site, 'Shows', articles(titles))
  await subscribe(page, site, 'More', articles(['Amber Harbor 1x03 2160p WEB-DL x265-KELP'], 10))
  const rows = rowsOf(page, 'Articles')
  const press = (key: string) => page.keyboard.press(key)

  await expect(rows).toHaveCount(5)
  await expect(rows.first().locator('.chip')).toHaveText(['GULL', '720p'])
  await button(page, 'Group').click()
  await expect(rows).toHaveCount(3)
  await expect(rows.first().locator('.title')).toHaveText(['Amber Harbor', '1x03'])
  await expect(rows.first().locator('.chip')).toHaveText(['3 groups', '720–2160p'])

  await test.step('choosing the row reads all its releases, and Unread only keeps them', async () => {
    await page.getByLabel('Unread only').check()
    await rows.first().click()
    await expect(page.getByRole('option', { name: 'All feeds' })).toHaveText('All feeds 2')
    await press('ArrowRight')
    await expect(rows).toHaveCount(5)
  })

  await test.step('the closed row shows that one release was downloaded', async () => {
    await press('ArrowDown')
    await expect(page.getByRole('article')).toContainText('MOSS')
    await press('d')
    await expect(page.getByRole('article')).toContainText('Added by you')
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().include('.grid').analyze()
    expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([])
    await press('ArrowLeft')
    await expect(rows).toHaveCount(3)
    await expect(rows.first()).toHaveAttribute('aria-selected', 'true')
    await expect(rows.first().getByRole('img', { name: 'Added, not finished' })).toBeVisible()
  })

  await test.step('D on the closed row opens it and takes nothing; the handle closes it', async () => {
    await press('d')
    await expect(rows).toHaveCount(5)
    expect(await callerOf(page)('history.page', {})).toMatchObject({ total: 1 })
    await page.getByRole('button', { name: '3 releases of Amber Harbor' }).click()
    await expect(rows).toHaveCount(3)
    await expect(page.getByRole('grid', { name: 'Articles' })).toBeFocused()
    await press('g')
    await expect(rows).toHaveCount(5)
  })
})

test('a release that a closed row hides is not downloaded without a question', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  const releases = ['480p.WEB.x264-GULL', '720p.WEB.x264-KELP', '1080p.WEB.x264-MOSS']
  const others = Array.from({ length: 300 }, (_, index) => `Tide tables, sheet ${index}`)
  await subscribe(page, site, 'Shows', articles([...releases.map((end) => `Amber.Harbor.S01E03.${end}`), ...others]))
  const rows = rowsOf(page, 'Articles')
  const chosen = page.getByRole('row', { selected: true })
  const dialog = page.getByRole('dialog')
  const press = (key: string) => page.keyboard.press(key)
  await button(page, 'Group').click()
  await expect(rows.first()).toContainText('1x03')

  await test.step('three releases are chosen, and their row is closed', async () => {
    await rows.first().click()
    await press('ArrowRight')
    await expect(rows.nth(2)).toContainText('MOSS')
    await rows.nth(2).click({ modifiers: ['Shift'] })
    await press('ArrowLeft')
    await expect(chosen).toHaveCount(1)
    await press('d')
    await expect(dialog).toContainText('Download 3 articles?')
    await button(dialog, 'Cancel').click()
  })

  await test.step('Ctrl-click takes the whole row out of the choice', async () => {
    await rows.first().click({ modifiers: ['ControlOrMeta'] })
    await expect(chosen).toHaveCount(0)
  })

  await test.step('the chosen row is far out of view', async () => {
    await rows.first().click()
    await page.getByRole('grid', { name: 'Articles' }).evaluate((grid) => grid.scrollTo(0, grid.scrollHeight))
    await expect(rows.last()).toContainText('sheet 299')
    await press('d')
    await expect(dialog).toContainText('480p.WEB.x264-GULL')
    await button(dialog, 'Cancel').click()
    expect(await call('history.page', {})).toMatchObject({ total: 0 })
  })

  await test.step('a closed row is one of several', async () => {
    await press('Home')
    await expect(chosen).toContainText('1x03')
    await press('Shift+ArrowDown')
    await press('d')
    await expect(dialog).toContainText('480p.WEB.x264-GULL')
    await button(dialog, 'Download').click()
    await expect.poll(() => call('history.page', {})).toMatchObject({ total: 2 })
  })
})
