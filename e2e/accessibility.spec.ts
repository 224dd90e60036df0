import AxeBuilder from '@axe-core/playwright'
import { resize } from './support/app'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { bytes, makeTorrent } from './support/swarm'
import { articles, button, callerOf, chooseFromMenuBar, rowsOf, subscribe } from './support/window'

/** Controls that stick out of the window sideways, and panes that scroll sideways. */
function overflowing(): string[] {
  const isCutOff = (element: Element) =>
    element.matches('dialog, .dialog-body, .settings, .grid, .shows, .toolbar')
      ? element.scrollWidth > element.clientWidth + 1
      : element.getBoundingClientRect().right > innerWidth
  const parts = document.querySelectorAll(
    'dialog, .dialog-body, .settings, .grid, .shows, .toolbar, button, input, select',
  )
  return [...parts].filter(isCutOff).map((element) => element.outerHTML.slice(0, 100))
}

test('every view and dialog fits 900×600 and passes axe, light and dark', async ({ site, launch }) => {
  const weir = await launch()
  const { page } = weir
  const call = callerOf(page)
  await resize(weir, { width: 900, height: 600 })

  async function inspect(name: string) {
    expect.soft(await page.evaluate(overflowing), name).toEqual([])
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme })
      // Electron cannot open the extra page that axe otherwise works in.
      const axe = new AxeBuilder({ page }).setLegacyMode()
      // Only the colours differ in the dark.
      const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze()
      const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
      const found = grave.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
      expect.soft(found, `${name}, ${colorScheme}`).toEqual([])
    }
  }

  async function inspectDialog(key: string, shows: string | RegExp) {
    const opener = await page.evaluateHandle(() => document.activeElement)
    await page.keyboard.press(key)
    await expect(page.locator('dialog')).toContainText(shows)
    await inspect(`after ${key}`)
    await page.keyboard.press('Escape')
    await expect(page.locator('dialog')).toHaveCount(0)
    expect(await opener.evaluate((element) => element === document.activeElement), `focus after ${key}`).toBe(true)
  }

  await inspect('first run')
  site.serve('/pack.torrent', makeTorrent('Salt.S01', { 'one.mkv': bytes(9000), 'two.mkv': bytes(8000) }).torrent)
  await subscribe(page, site, 'Shows', [
    { title: 'Salt.and.Cedar.S01.1080p.WEB.x264-MOSS', date: new Date(), torrent: site.url('/pack.torrent') },
    ...articles(['Amber.Harbor.S01E02.1080p.WEB.x264-GULL', 'Amber.Harbor.S01E01.720p', 'Quiet.Reef.S01E01']).map(
      (item) => ({ ...item, size: 1.4e9, seeders: 1200, description: 'Fog again.', link: site.url('/page') }),
    ),
  ])
  await subscribe(page, site, 'Broken', [])
  site.serve('/Broken', (_, response) => response.writeHead(404).end())
  await call('feeds.refresh', {})
  await call('rules.add', { rule: { name: 'Amber Harbor', mustContain: 'amber 1080p', smartFilter: true } })
  await call('rules.run', {})

  await rowsOf(page, 'Articles').nth(1).click()
  await expect(page.getByRole('article')).toContainText('Added by rule')
  await inspect('RSS')
  await page.keyboard.press('Shift+F10')
  await inspect('right-click menu')
  await page.keyboard.press('Escape')
  await page.keyboard.press('Home')
  await inspectDialog('Enter', 'two.mkv')
  await inspectDialog('w', 'Amber Harbor')
  await inspectDialog('n', 'Add feed')
  await inspectDialog('ControlOrMeta+u', 'Add magnet')
  await inspectDialog('ControlOrMeta+k', 'Add Feed')
  await inspectDialog('?', 'Keyboard shortcuts')
  await chooseFromMenuBar(weir, 'File', 'Import…')
  await expect(page.getByRole('dialog', { name: 'Import' })).toBeVisible()
  await inspect('import')
  await button(page, 'Cancel').click()

  for (const [key, grid] of Object.entries({ 1: 'Transfers', 2: 'History', 4: 'Events' })) {
    await page.keyboard.press(`ControlOrMeta+${key}`)
    await rowsOf(page, grid).first().click()
    await inspect(grid)
    if (grid === 'Transfers') await inspectDialog('Delete', 'keep files')
  }

  const [pack] = await call('articles.list', {})
  await call('articles.download', { ids: [pack?.id ?? ''] })
  await page.keyboard.press('ControlOrMeta+1')
  await rowsOf(page, 'Transfers').filter({ hasText: 'Salt' }).click()
  await rowsOf(page, 'Files').first().click()
  await inspect('files')

  await test.step('shows', async () => {
    await page.keyboard.press('ControlOrMeta+5')
    const titles = ['Low.Tide.S01E05', 'Low.Tide.S01E04', 'Low.Tide.S01E01']
    await subscribe(
      page,
      site,
      'Tides',
      articles(
        titles.map((title) => `${title}.1080p.WEB-GULL`),
        100,
      ),
    )
    await page.keyboard.press('l')
    await page.keyboard.type('Low Tide')
    await inspect('follow by name')
    await page.keyboard.press('Enter')
    await page.getByLabel('Episodes', { exact: true }).selectOption('From the start')
    await page.getByLabel('720p', { exact: true }).check()
    await inspect('follow')
    await button(page, 'Follow').click()
    await expect(page.getByRole('heading', { name: /^Low Tide.*episode 3$/ })).toBeVisible()
    await page.keyboard.press('x')
    await expect(page.getByRole('gridcell', { name: /episode 3: skipped/ })).toBeVisible()
    await page.keyboard.press('ArrowRight')
    await expect(page.getByRole('list', { name: 'Releases' })).toBeVisible()
    await call('settings.set', { changes: { autoDownload: true } })
    site.serve('/Tides', rss('Tides', articles(['Low.Tide.UK.S01E06.1080p.WEB-GULL'], 99)))
    await call('feeds.refresh', {})
    await expect(button(page, 'Yes, the same')).toBeVisible()
    await inspect('Shows')
    await inspectDialog('a', 'Names and numberings')
  })

  await button(page, 'Rules').click()
  await inspect('Rules')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('list', { name: 'Near misses' })).toBeVisible()
  for (const folded of await page.locator('summary').all()) await folded.click()
  await inspect('rule')
  await button(page, '1 remembered…').click()
  await expect(page.getByRole('button', { name: /^Forget/ })).toBeVisible()
  await inspect('remembered episodes')
  await button(page, 'Close').click()
  await button(page, 'Cancel').click()
  for (const option of await page.getByRole('listbox', { name: 'Settings' }).getByRole('option').all()) {
    await option.click()
    await inspect(`settings ${await option.innerText()}`)
  }
})
