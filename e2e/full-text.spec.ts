import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { button, rowsOf, subscribe } from './support/window'

const story = (words) => `<!doctype html><title>Story</title><nav>Menu</nav><article><p>${words}</p></article>`

test('full text comes on demand or for a whole feed, and a feed can collect', async ({ site, profile, launch }) => {
  site.serve('/blog/flood', story('The keepers raised the weir &lt;b&gt;before&lt;/b&gt; the flood.'))
  const { page } = await launch()
  await subscribe(page, site, 'River', [
    { title: 'The flood', link: '/blog/flood', description: 'The keepers…' },
    { title: 'The drought', link: '/blog/drought', description: 'No rain…' },
  ])
  await rowsOf(page, 'Articles').filter({ hasText: 'The flood' }).click()
  await page.keyboard.press('f')
  const reader = page.getByRole('article')
  await expect(reader).toContainText('The keepers raised the weir <b>before</b> the flood.')

  await rowsOf(page, 'Articles').filter({ hasText: 'The drought' }).click()
  await button(reader, 'Fetch Full Text').click()
  await expect(reader.getByRole('alert')).toContainText('the server answered 404')
  await expect(reader).toContainText('No rain…')
  site.serve('/blog/drought', story('No rain fell all summer.'))
  await button(reader, 'Try Again').click()
  await expect(reader).toContainText('No rain fell all summer.')

  await page.getByRole('option', { name: /^River/ }).click()
  await page.keyboard.press('F2')
  await page.getByText('Full text and details pages').click()
  await page.getByLabel('Fetch the full text of every article').check()
  await page.getByText('Collecting', { exact: true }).click()
  await page.getByLabel('Collect new articles in JSONL files').check()
  await page.getByLabel('Output file').fill(join(profile.dir, 'river.jsonl'))
  await page.getByLabel('Arguments').fill('read_nxt=On\n')
  await button(page, 'Save').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('no argument “read_nxt”')
  await page.getByLabel('Arguments').fill('read_next=On\n')
  await button(page, 'Save').click()
  await expect(page.getByRole('dialog')).toBeHidden()

  site.serve('/blog/thaw', story('The ice went out in March.'))
  site.serve('/River', rss('River', [{ title: 'The thaw', link: '/blog/thaw', description: 'The ice…' }]))
  await page.keyboard.press('F5')
  await rowsOf(page, 'Articles').filter({ hasText: 'The thaw' }).click()
  await expect(reader).toContainText('The ice went out in March.')
  await expect.poll(() => readdirSync(profile.dir).join()).toMatch(/river-\d+\.jsonl(,|$)/)
})
