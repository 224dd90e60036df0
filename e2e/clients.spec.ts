import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from './support/fixtures'
import { PASSWORD, startRealClient, USER } from './support/real-clients'
import { bytes } from './support/swarm'
import { button, callerOf, rowsOf, startAgain } from './support/window'

test('a client is added, tested and made the default, and downloads what is sent to it', async ({
  site,
  swarm,
  profile,
  launch,
}) => {
  const client = await startRealClient('qbittorrent')
  try {
    const { page } = await launch()
    const dialog = page.getByRole('dialog')
    const show = (name: string) => page.getByRole('listbox', { name: 'Settings' }).getByRole('option', { name }).click()
    await page.keyboard.press('ControlOrMeta+,')
    await show('Clients')
    await button(page, 'Add client…').click()
    await dialog.getByLabel('Name', { exact: true }).fill('Seedbox')
    await dialog.getByLabel('Address').fill(client.draft.url)
    await dialog.getByLabel('User name').fill(USER)
    await dialog.getByLabel('Password', { exact: true }).fill('wrong')
    await button(dialog, 'Test connection').click()
    await expect(dialog.getByRole('alert')).toContainText('refused the user name or password')
    await dialog.getByLabel('Password', { exact: true }).fill(PASSWORD)
    await button(dialog, 'Add').click()
    await expect(dialog).toBeHidden()
    await page.getByLabel('Send torrents to').selectOption('Seedbox')

    await button(page, 'Edit Seedbox').click()
    await expect(dialog.getByLabel('Password', { exact: true })).toHaveValue('')
    await dialog.getByLabel('Name', { exact: true }).fill('Attic')
    await button(dialog, 'Save').click()
    await expect(page.getByLabel('Send torrents to')).toHaveValue('Attic')
    await button(page, 'Test connection').click()
    await expect(page.getByRole('list', { name: 'Clients' })).toContainText('Connected to qBittorrent')

    await show('RSS')
    await button(page, 'Add…').click()
    await dialog.getByLabel('Must contain').fill('amber')
    await dialog.getByLabel('Send to').selectOption('Attic')
    await dialog.getByLabel('Must contain').press('Enter')
    await expect.poll(() => callerOf(page)('rules.list', {})).toMatchObject([{ client: 'Attic' }])

    const data = bytes(200_000)
    site.serve('/a.torrent', (await swarm.seed('Amber.mkv', data)).torrent)
    await startAgain(profile, site.url('/a.torrent'))
    await expect(dialog).toContainText('Amber.mkv')
    await expect(dialog.getByLabel('Send to')).toContainText('The default (Attic)')
    await button(dialog, 'Add').click()
    await expect(dialog).toBeHidden()
    await page.keyboard.press('ControlOrMeta+1')
    await expect(rowsOf(page, 'Transfers')).toContainText('Seeding', { timeout: 40_000 })
    await expect.poll(async () => data.equals(await readFile(join(client.downloadDir, 'Amber.mkv')))).toBe(true)
  } finally {
    await client.close()
  }
})
