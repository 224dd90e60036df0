import { GIB } from '../shared/util/units'
import { expect, test } from './support/fixtures'
import { bytes, makeTorrent } from './support/swarm'
import { articles, button, callerOf, chooseFromMenuBar, rowsOf, subscribe } from './support/window'

test('limits are set in the window, and what they hold back says why', async ({ site, launch }) => {
  const weir = await launch()
  const { page } = weir
  const call = callerOf(page)
  const free = '<torznab:attr name="downloadvolumefactor" value="0"/>'
  const items = articles([4, 3, 2, 1].map((number) => `Reef.S01E0${number}.1080p`)).map((item, index) => ({
    ...item,
    size: (index === 1 ? 9 : 1) * GIB,
    extra: index === 0 ? '' : free,
  }))
  await subscribe(page, site, 'Tracker', items)
  const dialog = page.getByRole('dialog')

  await test.step('a feed’s budget', async () => {
    await page.getByRole('listbox', { name: 'Feeds' }).getByText('Tracker').click({ button: 'right' })
    await page.getByRole('menuitem', { name: /^Edit/ }).click()
    await dialog.getByText('Weekly budget').click()
    await dialog.getByLabel('Rules take at most').fill('5 GB')
    await button(dialog, 'Save').click()
    await expect(dialog).toBeHidden()
  })

  await test.step('a rule’s limits', async () => {
    await rowsOf(page, 'Articles').first().click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Create Rule from Title…' }).click()
    await dialog.getByText('Freeleech and daily limit').click()
    await dialog.getByLabel('Freeleech only').check()
    await dialog.getByLabel('Most a day').fill('1')
    await expect(dialog.getByRole('list', { name: 'Matches' }).getByRole('listitem')).toHaveText([
      /E04.*Waiting for freeleech/,
      /E03.*larger than the whole weekly budget of Tracker \(5\.0 GB\)/,
      /E02.*limit of 1 a day/,
      /E01.*Will be added/,
    ])
    await button(dialog, 'Save').click()
    await expect(dialog).toBeHidden()
  })

  await test.step('free space', async () => {
    await page.keyboard.press('Control+,')
    await page.getByText('Downloads', { exact: true }).first().click()
    await expect(page.getByLabel('Keep free on the disk')).toHaveValue('1.0 GB')
    await page.getByLabel('Keep free on the disk').fill('900 TB')
    await page.keyboard.press('Enter')
    await expect.poll(async () => (await call('settings.get', {})).minFreeSpace).toBe(900 * 1024 * GIB)

    site.serve('/film.torrent', makeTorrent('film.mkv', bytes(100_000, 'film')).torrent)
    const { id } = await call('offers.open', { from: { source: site.url('/film.torrent') } })
    await call('offers.accept', { id, placement: await call('offers.place', { choices: {} }) })
    await page.getByRole('button', { name: /^Transfers/ }).click()
    const row = rowsOf(page, 'Transfers').first()
    await expect(row).toContainText('Waiting for disk space')
    await row.click()
    await chooseFromMenuBar(weir, 'Transfer', 'Resume')
    await button(dialog, 'Start anyway').click()
    await expect(row).not.toContainText('Waiting')
  })
})
