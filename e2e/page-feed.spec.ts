import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from './support/fixtures'
import { bytes } from './support/swarm'

const row = (title, n) =>
  `<tr><td><a href="/view/${n}">${title}</a><td><a href="/${n}.torrent"><img alt="Download"></a><td>1.${n} GB<td>${n}0</tr>`
const listing = (...titles) => `<!doctype html><title>Harbor Releases</title>
  <nav><a href="/">Home page</a> <a href="/rules">House rules</a> <a href="/forum">The forum</a></nav>
  <table id="releases"><tr><th>Name<th><th>Size<th>Seeders</tr>${titles
    .map((title, at) => row(title, at + 1))
    .reverse()
    .join('')}</table>`

test('a listing with no feed leads through a rule to a file, with no pattern typed', async ({
  site,
  swarm,
  profile,
  launch,
}) => {
  const name = 'Amber.Harbor.S01E02.1080p.WEB-GRP'
  const content = bytes(400_000, 'listed')
  const backlog = ['Amber.Harbor.S01E01.1080p.WEB-GRP', 'Quiet.Reef.S02E01.1080p.WEB-GRP']
  site.serve('/3.torrent', (await swarm.seed(`${name}.mkv`, content)).torrent)
  site.serve('/latest', listing(...backlog))
  const { page } = await launch()

  await page.getByRole('button', { name: 'Add your first feed…' }).click()
  await page.getByLabel('URL').fill(site.url('/latest'))
  await page.getByRole('button', { name: 'Make a feed from this page…' }).click()
  const items = page.getByRole('list', { name: 'Items' }).getByRole('listitem')
  await expect(items).toHaveText([/^Quiet\.Reef.*1\.2 G.*20 seeders/, /^Amber\.Harbor/])
  await page.getByRole('button', { name: 'Add', exact: true }).click()
  await expect(page.getByRole('option', { name: 'Harbor Releases 2' })).toBeVisible()

  await page.getByRole('button', { name: 'Write a rule…' }).click()
  await page.getByLabel('Name').fill('Amber Harbor')
  await page.getByLabel('Must contain').fill('amber harbor')
  await page.getByRole('button', { name: 'Save', exact: true }).click()
  await page.getByRole('button', { name: 'Turn it on' }).click()

  site.serve('/latest', listing(...backlog, name))
  await page.keyboard.press('F5')
  const isDownloaded = async () =>
    content.equals(await readFile(join(profile.downloadDir, `${name}.mkv`)).catch(() => Buffer.alloc(0)))
  await expect.poll(isDownloaded, { timeout: 30_000 }).toBe(true)
  expect(await profile.json('history')).toMatchObject([{ status: 'added', title: name }])
})

test('the items follow the pattern as it is typed, without another fetch', async ({ site, profile, launch }) => {
  site.serve('/latest', listing('Amber Harbor', 'Quiet Reef'))
  await profile.json('feed', 'add', site.url('/latest'), '--page')
  const { page } = await launch()
  await page.getByRole('option', { name: 'Harbor Releases 2' }).click()
  await page.keyboard.press('F2')
  const items = page.getByRole('list', { name: 'Items' }).getByRole('listitem')
  await expect(items).toHaveCount(2)

  const asked = site.requests.length
  await page.getByLabel('Each item').fill('<td><a href="{link}">')
  await expect(page.getByText('it needs a {title}')).toBeVisible()
  await page.getByLabel('Each item').pressSequentially('Quiet {title}</a>')
  await expect(items).toHaveText([/^Reef/])
  expect(site.requests).toHaveLength(asked)
})
