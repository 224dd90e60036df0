import AxeBuilder from '@axe-core/playwright'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { listenOnLoopback } from './support/loopback'

test('a filtered feed is made with a live preview, sits in the list, and has an address', async ({
  site,
  profile,
  launch,
}) => {
  site.serve('/wild.xml', rss('Wildlife', [{ title: 'Red kite' }, { title: 'Red deer' }, { title: 'Grey seal' }]))
  await profile.json('feed', 'add', site.url('/wild.xml'))
  const other = await listenOnLoopback(() => {})
  await profile.json('config', 'set', 'publishPort', new URL(other.origin).port)
  const { page, app } = await launch()

  await page.getByRole('option', { name: /Wildlife/ }).click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'New Filtered Feed…' }).click()
  await page.getByLabel('Name').fill('Reds')
  await page.getByRole('checkbox', { name: 'Wildlife' }).check()
  const kept = page.getByRole('list', { name: 'Kept' }).getByRole('listitem')
  await expect(kept).toHaveCount(3)
  await page.getByLabel('Title matches').fill('(red')
  await expect(page.getByRole('alert')).toContainText('titleMatch does not read')
  await expect(page.getByRole('button', { name: 'Save' })).toBeDisabled()
  await page.getByLabel('Title matches').fill('[1080p]')
  await expect(page.getByLabel('Title matches')).toHaveAccessibleDescription(/any one of the characters 1, 0, 8 or p/)
  await expect(kept).toHaveCount(0)
  await expect(page.getByRole('button', { name: 'Save' })).toBeDisabled()
  await page.getByLabel('Title matches').fill('red')
  await expect(page.getByLabel('Title matches')).toHaveAccessibleDescription('Titles with “red” (in any case)')
  await page.getByRole('button', { name: 'Add a condition' }).click()
  await page.getByLabel('Condition', { exact: true }).last().selectOption('Title does not match')
  await page.getByLabel('Title does not match').fill('/deer/')
  await expect(kept).toHaveText(['Red kite'])
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([])
  await page.getByRole('button', { name: 'Save' }).click()

  await expect(page.getByRole('option', { name: 'All feeds 3' })).toBeVisible()
  async function publish(): Promise<void> {
    await page.getByRole('option', { name: 'Reds 1' }).click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Copy Feed Address' }).click()
    await page.getByRole('button', { name: 'Publish' }).click()
  }
  await publish()
  await expect(page.getByText(/another program is using it/)).toBeVisible()
  await expect(page.getByText('Copied')).toBeHidden()
  await other.close()
  await publish()
  await expect(page.getByText('Copied')).toBeVisible()
  const published = await (await fetch(await app.evaluate(({ clipboard }) => clipboard.readText()))).text()
  expect(published).toMatch(/Red kite/)
  expect(published).not.toMatch(/deer/)

  await page.keyboard.press('F2')
  await expect(page.getByLabel('Title matches')).toHaveValue('/red/i')
  await page.getByLabel('Refresh this feed').uncheck()
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('img', { name: 'switched off' })).toBeVisible()

  await page.getByRole('option', { name: /Wildlife/ }).click({ button: 'right' })
  await page.getByRole('menuitem', { name: /^Remove Feed/ }).click()
  await expect(page.getByText(/dropped from the filtered feed “Reds”, which has no other source/)).toBeVisible()
})
