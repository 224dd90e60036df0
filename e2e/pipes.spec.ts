import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'

test('a feed’s filters are tried on an entry, saved, and joined by one for all feeds', async ({
  site,
  profile,
  launch,
}) => {
  site.serve(
    '/wild.xml',
    rss('Wildlife', [{ title: 'Red kite', description: '<p>Seen at dawn</p>' }, { title: 'Red deer' }]),
  )
  await profile.json('feed', 'add', site.url('/wild.xml'))
  const script = join(profile.dir, 'colour.js')
  const { page } = await launch()

  await page.getByRole('option', { name: /Wildlife/ }).click()
  await page.keyboard.press('F2')
  await page.getByText('Pipe filters').click()
  await page.getByRole('button', { name: 'Add a filter' }).click()
  await page.getByLabel('Program').fill(script)
  await page.getByLabel('Parameters').fill('to=Black')
  await page.getByRole('button', { name: 'Try on an entry' }).click()
  await expect(page.getByRole('alert')).toContainText('colour.js is missing')

  await writeFile(
    script,
    `console.error('Recolouring'); console.log(require('fs').readFileSync(0, 'utf8').replace('<title>Red', '<title>' + process.argv[3]))`,
  )
  await page.getByRole('button', { name: 'Try on an entry' }).click()
  await expect(page.getByRole('region', { name: 'Before' })).toContainText('<title>Red kite')
  await expect(page.getByRole('region', { name: 'After' })).toContainText('<title>Black kite')
  await expect(page.getByRole('region', { name: 'Error output' })).toContainText('Recolouring')
  await expect(page.getByRole('region', { name: /Before|After/ }).filter({ hasText: '<entry><id>' })).toHaveCount(2)
  const tops = await page
    .getByRole('region', { name: /Before|After/ })
    .evaluateAll((boxes) => boxes.map((box) => box.getBoundingClientRect().top))
  expect(tops).toEqual([tops[0], tops[0]])
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([])
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('row', { name: /Black deer/ })).toBeVisible()

  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('button', { name: 'Add a filter' }).click()
  await page.getByLabel('Program').fill('regexp_sifter.py?exclude=deer')
  await page.getByRole('button', { name: 'Save filters' }).click()
  await expect.poll(() => profile.json('config', 'get', 'pipeFilters')).toHaveLength(1)
  await profile.json('refresh')
  expect(await profile.json('article', 'list')).toMatchObject([{ title: 'Black kite' }])
})
