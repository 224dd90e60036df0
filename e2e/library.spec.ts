import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from './support/fixtures'
import { startInbox } from './support/inbox'
import { bytes } from './support/swarm'
import { button, rowsOf, subscribe } from './support/window'

test('Follow ends in a named file in the library, and a notice', async ({ site, swarm, profile, launch }) => {
  const [title, content] = ['Amber.Harbor.S02E04.1080p.WEB-GULL', bytes(300_000, 1)]
  const { torrent } = await swarm.seed(title, { 'ah204.mkv': content, 'ah204.eng.srt': bytes(300, 2) })
  site.serve('/4.torrent', torrent)
  const library = join(profile.dir, 'TV')
  const inbox = await startInbox()
  await profile.json('notify', 'add', 'Hook', '--type', 'webhook', '--url', inbox.url('/hook'))
  const { page } = await launch()
  await subscribe(page, site, 'TV', [{ title, guid: '4', torrent: site.url('/4.torrent') }])

  await rowsOf(page, 'Articles').first().click()
  await page.keyboard.press('l')
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Library', { exact: true }).fill('TV')
  await expect(dialog).toContainText('must be a full path')
  await dialog.getByLabel('Library', { exact: true }).fill(library)
  const path = join(library, 'Amber Harbor', 'Season 02', 'Amber Harbor - S02E04.mkv')
  await expect(dialog).toContainText(join('TV', 'Amber Harbor', 'Season 02', 'Amber Harbor - S02E04.mkv'))
  await button(dialog, 'Follow').click()

  const holds = (file: string) => readFile(file).catch(() => null)
  await expect.poll(async () => (await holds(path))?.equals(content), { timeout: 30_000 }).toBe(true)
  await expect.poll(() => holds(path.replace(/mkv$/, 'en.srt'))).toEqual(bytes(300, 2))
  await expect.poll(inbox.told, { timeout: 30_000 }).toEqual([`added ${title}`, `finished ${title}`])
  await inbox.close()

  await page
    .getByRole('navigation')
    .getByRole('button', { name: /^Transfers/ })
    .click()
  await rowsOf(page, 'Transfers').first().click()
  await button(page, 'Library').click()
  await expect(page.getByRole('list', { name: 'Library files' })).toContainText('Amber Harbor - S02E04.mkv')
  await expect(rowsOf(page, 'Transfers').first()).toContainText('Seeding')
})
