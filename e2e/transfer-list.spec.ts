import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { resize } from './support/app'
import { expect, test } from './support/fixtures'
import { bytes, makeTorrent } from './support/swarm'
import { articles, button, callerOf, chooseFromMenuBar, rowsOf, subscribe } from './support/window'

test('transfers are filtered and reordered, and show what is stuck and what is owed', async ({
  site,
  swarm,
  profile,
  launch,
}) => {
  test.slow()
  const content = bytes(300_000, 'owed')
  const owed = makeTorrent('Amber.Harbor.S01E02.1080p.WEB-GRP.mkv', content, {
    private: true,
    tracker: swarm.trackerUrl,
  })
  const dead = makeTorrent('heronos-13.iso', bytes(100_000, 'dead'), { tracker: swarm.trackerUrl })
  await writeFile(join(profile.downloadDir, owed.name), content)
  site.serve('/owed.torrent', owed.torrent)
  site.serve('/dead.torrent', dead.torrent)
  const weir = await launch()
  const { page } = weir
  const call = callerOf(page)
  const rows = rowsOf(page, 'Transfers')
  const chooser = (name: string) => page.getByRole('combobox', { name })
  await resize(weir, { width: 900, height: 600 })
  await call('settings.set', { changes: { autoDownload: true } })
  await call('rules.add', { rule: { name: 'Harbor', mustContain: 'harbor', category: 'tv' } })
  await call('rules.add', { rule: { name: 'Images', mustContain: 'heronos' } })
  await call('rules.add', { rule: { name: 'Later', mustContain: 'reef', start: 'paused' } })
  await subscribe(page, site, 'Images', [{ title: dead.name, torrent: site.url('/dead.torrent') }])
  await call('rules.settled', {})
  await subscribe(page, site, 'Reef', articles(['Quiet Reef one', 'Quiet Reef two']))
  await subscribe(page, site, 'Harbor', [{ title: owed.name, torrent: site.url('/owed.torrent'), minimumRatio: 1 }])

  await test.step('Edit Feed sets a duty', async () => {
    await page.getByRole('option', { name: /Harbor/ }).click()
    await page.keyboard.press('F2')
    await page.getByText('Seeding duty').click()
    await page.getByLabel('Minimum seeding time').fill('4320')
    await button(page, 'Save').click()
    await expect(page.locator('dialog')).toHaveCount(0)
    await page.keyboard.press('ControlOrMeta+1')
    await expect(rows.filter({ hasText: 'Amber' })).toContainText('Seeding, owes 3 days')
  })

  await test.step('the filters narrow the list and one another', async () => {
    await expect(chooser('Rule').getByRole('option')).toHaveText([
      'All rules (4)',
      'Added by you (0)',
      'Harbor (1)',
      'Images (1)',
      'Later (2)',
    ])
    await page.keyboard.press('ControlOrMeta+F')
    await page.keyboard.type('reef')
    await expect(rows).toHaveCount(2)
    await chooser('Category').selectOption({ label: 'tv (0)' })
    await expect(page.getByText('No transfer matches')).toBeVisible()
    await button(page, 'Show all').click()
    await rows.filter({ hasText: 'Amber' }).click()
    await chooser('State').selectOption({ label: 'Paused (2)' })
    await expect(rows).toHaveText([/Reef/, /Reef/])
    await expect(button(page, 'Remove…')).toBeDisabled()
    await button(page, 'Show all').click()
  })

  await test.step('the queue is reordered', async () => {
    await button(page, '#').click()
    await expect(rows).toHaveText([/^1heronos/, /^2Quiet/, /^3Quiet/, /^Amber/])
    await rows.first().click()
    await page.keyboard.press('d')
    await expect(rows.nth(1)).toHaveText(/^2heronos/)
    await chooseFromMenuBar(weir, 'Transfer', 'Move to Bottom of Queue')
    await expect(rows.nth(2)).toHaveText(/^3heronos/)
  })

  await test.step('Download in Order is ticked, and Announce now reaches the tracker', async () => {
    await chooseFromMenuBar(weir, 'Transfer', 'Download in Order')
    await expect(page.getByRole('img', { name: 'Downloads in order' })).toBeVisible()
    await rows.nth(2).click({ button: 'right' })
    await expect(page.getByRole('menuitemcheckbox', { name: 'Download in Order' })).toBeChecked()
    await page.keyboard.press('Escape')
    const announces = () => swarm.announces.filter(({ infoHash }) => infoHash === dead.infoHash).length
    const before = announces()
    await button(page, 'Trackers').click()
    await button(page, 'Announce now').click()
    await expect.poll(announces).toBeGreaterThan(before)
  })

  await test.step('a stuck download says for how long', async () => {
    await expect(rows.nth(2)).toContainText(/Stuck for \d+ (s|min)/, { timeout: 40_000 })
    await rows.last().click()
    await expect(
      page.getByText(/Private torrent. Its seeding duty is ratio 1 and 3 days. It still owes 293 KB/),
    ).toBeVisible()
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme })
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().include('.view:not([hidden])').analyze()
      expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([])
    }
    await button(page, '1 stuck').click()
    await expect(rows).toHaveText([/heronos/])
    await button(page, 'Show all').click()
  })

  await test.step('removing early warns, and the default keeps it', async () => {
    await rows.last().click()
    await page.keyboard.press('Delete')
    await expect(page.locator('dialog')).toContainText(/still owes .* hit and run/)
    await page.keyboard.press('Enter')
    await expect(page.locator('dialog')).toHaveCount(0)
    await button(page, 'Remove…').click()
    await button(page, 'Remove early…').click()
    await button(page, 'Remove, keep files').click()
    await expect(rows).toHaveCount(3)
  })

  await test.step('Settings has a switch that requires encryption', async () => {
    await page.keyboard.press('ControlOrMeta+,')
    await page.getByRole('option', { name: 'Network' }).click()
    await page.getByRole('switch', { name: 'Require encryption' }).click()
    await expect.poll(async () => (await call('settings.get', {})).requireEncryption).toBe(true)
  })
})

test('2,000 transfers are counted and filtered, with only the rows in view drawn', async ({ site, launch }) => {
  test.slow()
  const { page } = await launch()
  const call = callerOf(page)
  await call('settings.set', { changes: { autoDownload: true } })
  await call('rules.add', { rule: { name: 'All', start: 'paused' } })
  for (let from = 0; from < 2000; from += 500) {
    const titles = Array.from({ length: 500 }, (_, number) => `Item ${from + number}x`)
    await subscribe(page, site, `Feed${from}`, articles(titles, from))
  }
  await call('rules.settled', {})
  await page.keyboard.press('ControlOrMeta+1')
  await expect(page.getByRole('combobox', { name: 'State' })).toContainText('Paused (2,000)')
  expect(await rowsOf(page, 'Transfers').count()).toBeLessThan(60)
  await button(page, 'Name').click()
  await page.getByRole('searchbox', { name: 'Filter transfers' }).fill('1234x')
  await expect(rowsOf(page, 'Transfers')).toHaveText([/Item 1234x/])
})
