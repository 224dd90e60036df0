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
