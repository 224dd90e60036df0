import { rss } from './support/feed-xml'
import { expect, signIn, test } from './support/web'

test('a browser edits a private feed without seeing or losing its secrets', async ({ web, browse, site }) => {
  site.serve('/feed.xml', rss('Members', [{ title: 'One' }]))
  const feed = { url: site.url('/feed.xml?passkey=k3y0fthefeed'), access: { cookie: 'pass=c00kie0fthefeed' } }
  const { id } = await web.call('feeds.add', { feed })
  const page = await signIn(await browse(), web.url)
  await page.keyboard.press('Control+,')
  await page.getByRole('button', { name: 'Edit feed…' }).click()
  await expect(page.getByLabel('Cookie')).toHaveValue('***')
  await expect(page.getByText('Pipe filters and collecting are set in Weir’s own window')).toBeVisible()
  await page.getByLabel('Name', { exact: true }).fill('Renamed')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect.poll(() => web.call('feeds.draft', { id })).toMatchObject({ ...feed, name: 'Renamed' })
})

test('the settings offer a browser only what it may change, and ask for nothing that is refused', async ({
  web,
  browse,
}) => {
  const page = await browse()
  const refusals = []
  page.on('response', async (response) => {
    if (response.request().method() === 'POST' && /A browser may not/.test(await response.text().catch(() => '')))
      refusals.push(response.request().postData() ?? response.url())
  })
  await signIn(page, web.url)
  await page.keyboard.press('Control+,')
  const pages = page.getByRole('listbox', { name: 'Settings' }).getByRole('option')
  await expect(pages).toHaveText(['RSS', 'Downloads', 'Library', 'Clients', 'Network', 'Web', 'Appearance'])
  for (const one of await pages.all()) {
    await one.click()
    await expect(page.locator('.settings section').first()).toBeVisible()
  }
  await pages.getByText('Downloads').click()
  await expect(page.getByLabel('Download folder')).toBeDisabled()
  await page.getByLabel('Active downloads').fill('3')
  await page.keyboard.press('Enter')
  await expect.poll(() => web.call('settings.get', {})).toMatchObject({ maxActiveDownloads: 3 })
  expect(refusals).toEqual([])
})
