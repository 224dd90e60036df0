import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { projectDir } from '../scripts/setup/commands'
import { expect, test } from './support/fixtures'
import { articles, button, callerOf, rowsOf, subscribe } from './support/window'

test('a snapshot is restored in the running window, whose feed has its icon', async ({ site, profile, launch }) => {
  site.serve('/favicon.ico', await readFile(join(projectDir, 'assets', 'icon.png')))
  const { page } = await launch()
  const call = callerOf(page)
  await profile.json('backup', join(profile.dir, 'empty.tar.gz'))
  await subscribe(page, site, 'TV', articles(['Reef.S01E01.1080p']))
  const feed = page.getByRole('option', { name: /^TV/ })
  await expect(feed.locator('canvas')).toBeVisible()

  await profile.json('restore', join(profile.dir, 'empty.tar.gz'))
  await expect(button(page, 'Add your first feed…')).toBeVisible()
  await call('rules.add', { rule: { name: 'Later', mustContain: 'moss' } })
  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('listbox', { name: 'Settings' }).getByRole('option', { name: 'Backup' }).click()
  await button(page, 'Restore this…').click()
  await expect(page.getByRole('dialog')).toContainText('Rules that are not in it go: Later.')
  await button(page.getByRole('dialog'), 'Restore').click()
  await expect(page.getByRole('list', { name: 'Snapshots' }).getByRole('listitem')).toHaveCount(2)

  await page.getByRole('navigation').getByRole('button', { name: /^RSS/ }).click()
  await expect(feed).toBeVisible()
  await expect(rowsOf(page, 'Articles')).toHaveCount(1)
  expect(await call('rules.list', {})).toEqual([])
})
