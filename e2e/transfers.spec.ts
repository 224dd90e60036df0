import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/fixtures'
import { bytes } from './support/swarm'
import { button, callerOf, rowsOf, subscribe, watchShell } from './support/window'

test('a transfer is watched, paused and removed; History and the log keep it', async ({
  site,
  swarm,
  profile,
  launch,
}) => {
  const iso = await swarm.seed('heronos-13.iso', bytes(6_000_000))
  const path = join(profile.downloadDir, iso.name)
  await swarm.limitUpload(60_000)
  const weir = await launch()
  const { page } = weir
  const call = callerOf(page)
  const shown = await watchShell(weir)
  const transfer = rowsOf(page, 'Transfers')
  const history = rowsOf(page, 'History')
  const details = page.getByRole('region', { name: 'the details' })

  await test.step('empty views say what to do next', async () => {
    for (const [key, advice] of [
      ['1', 'paste or drop a magnet'],
      ['4', 'Add a feed and a rule'],
      ['2', 'Write a rule or download an article'],
    ] as const) {
      await page.keyboard.press(`ControlOrMeta+${key}`)
      await expect(page.getByText(advice)).toBeVisible()
    }
  })

  await test.step('a failure shows, and Retry mends it', async () => {
    site.serve('/iso.torrent', (_, response) => response.writeHead(500).end())
    await call('settings.set', { changes: { autoDownload: true } })
    await call('rules.add', { rule: { name: 'Linux ISOs', mustContain: 'heronos' } })
    await subscribe(page, site, 'Images', [{ title: iso.name, torrent: site.url('/iso.torrent') }])
    await expect(page.getByRole('alert')).toContainText('failed')
    await expect(history).toHaveText([/heronos.*Failed.*500.*Linux ISOs.*Images/])
    site.serve('/iso.torrent', iso.torrent)
    await history.click()
    await button(page, 'Retry').click()
    await button(page, 'Show transfer').click()
  })

  await test.step('the row and the details follow the download', async () => {
    await expect(transfer).toHaveText([/heronos.*MB\d+%Downloading.*B\/s.*\d+ (s|min).*0\.00Linux ISOs/])
    await expect(page.getByRole('contentinfo')).toContainText(/↓ [\d.]+ KB\/s/)
    await expect(details.getByRole('row').last()).toContainText(/heronos-13\.iso.*%/)
    await button(details, 'Peers').click()
    await expect(details).toContainText('127.0.0.1')
    await button(details, 'Trackers').click()
    await expect(details).toContainText(new URL(swarm.trackerUrl).host)
    await button(details, 'Speed').click()
    await expect(details.getByRole('img', { name: 'Speed graph' })).toBeVisible()
  })

  await test.step('pause, resume and show in folder', async () => {
    await transfer.click()
    await page.keyboard.press('p')
    await expect(transfer).toContainText('Paused')
    await swarm.limitUpload(0)
    await button(page, 'Resume').click()
    await expect(transfer).toContainText('100%Seeding')
    await transfer.dblclick()
    await expect.poll(shown).toEqual([path])
  })

  await test.step('removing keeps or deletes the files, and History downloads again', async () => {
    await page.keyboard.press('Delete')
    await button(page, 'Remove and delete files').click()
    await expect.poll(() => existsSync(path)).toBe(false)

    await page.keyboard.press('ControlOrMeta+2')
    await history.click()
    await button(page, 'Download again').click()
    await page.keyboard.press('Escape')
    await expect(transfer).toContainText('100%Seeding')
    await transfer.click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Remove Transfer…' }).click()
    await button(page, 'Remove, keep files').click()
    await expect(page.getByText('No transfers')).toBeVisible()
    expect(existsSync(path)).toBe(true)
  })

  await test.step('the Event Log outlives a restart', async () => {
    await weir.close()
    const { page } = await launch()
    await page.keyboard.press('ControlOrMeta+4')
    const events = rowsOf(page, 'Events')
    await expect(events.filter({ hasText: 'Rule ‘Linux ISOs’ added heronos-13.iso from feed Images' })).not.toHaveCount(
      0,
    )
    await page.getByLabel('Problems only').check()
    await expect(events).toHaveText([/Linux ISOs.*could not.*500/])
  })
})
