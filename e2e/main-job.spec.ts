import { readdir } from 'node:fs/promises'
import { expect, test } from './support/fixtures'
import { stageShow } from './support/show'

test('a feed and a rule go in, and the files come out once', async ({ site, swarm, profile, launch }) => {
  const show = await stageShow(site, swarm)
  const feedStatuses = () => site.requests.filter(({ path }) => path === '/tv.xml').map(({ status }) => status)
  const first = await launch()
  const { page } = first

  await page.getByRole('button', { name: 'Add your first feed…' }).click()
  await page.getByLabel('URL').fill(show.feedUrl)
  await page.getByRole('button', { name: 'Add', exact: true }).click()
  await expect(page.getByRole('option', { name: 'Harbor TV 2' })).toBeVisible()

  await page.getByRole('button', { name: 'Write a rule…' }).click()
  await page.getByLabel('Name').fill('Amber Harbor')
  const matches = page.getByRole('list', { name: 'Matches' }).getByRole('listitem')
  await page.getByLabel('Must contain').pressSequentially('1080p')
  await expect(matches).toHaveCount(2)
  await page.getByLabel('Must contain').pressSequentially(' amber')
  await expect(matches).toHaveText([/^Amber\.Harbor\.S01E01.*Will be added/])
  await page.getByRole('button', { name: 'Save', exact: true }).click()
  await page.getByRole('button', { name: 'Turn it on' }).click()

  show.release()
  await page.keyboard.press('F5')
  await expect.poll(() => show.isDownloaded(profile), { timeout: 30_000 }).toBe(true)
  await expect(page.getByRole('img', { name: 'Downloaded' })).toHaveCount(2)

  await page.keyboard.press('F5')
  await expect.poll(() => feedStatuses().at(-1)).toBe(304)
  await first.close()

  const second = (await launch()).page
  await expect(second.getByRole('option', { name: 'Harbor TV 3' })).toBeVisible()
  await expect(second.getByRole('img', { name: 'Downloaded' })).toHaveCount(2)
  const asked = feedStatuses().length
  await second.keyboard.press('Shift+F5')
  await expect.poll(() => feedStatuses().slice(asked)).toEqual([304])
  await second.keyboard.press('Escape')
  await expect(
    second.getByRole('grid', { name: 'Transfers' }).getByRole('row', { name: /100%.*Seeding.*Amber Harbor/ }),
  ).toHaveCount(2)

  expect(await profile.json('history')).toMatchObject([{ status: 'added' }, { status: 'added' }])
  expect(site.requests.filter(({ path }) => path.endsWith('.torrent')).map(({ path }) => path)).toEqual([
    '/second.torrent',
  ])
  expect(await readdir(profile.downloadDir)).toHaveLength(2)
})

test('a command reaches the running app, whose window follows', async ({ site, swarm, profile, launch }) => {
  const show = await stageShow(site, swarm)
  const { page } = await launch()
  await profile.json('feed', 'add', show.feedUrl, '--name', 'From the terminal')
  await expect(page.getByRole('option', { name: 'From the terminal 2' })).toBeVisible()

  const refusal = await profile.weir('serve')
  expect(refusal).toMatchObject({ code: 1, stderr: expect.stringContaining('The Weir app') })
})

test('the app attaches to a running server, and takes over when that stops', async ({
  site,
  swarm,
  profile,
  launch,
}) => {
  const show = await stageShow(site, swarm)
  const server = profile.spawn('serve')
  await new Promise((started) => server.stdout.once('data', started))
  await profile.json('feed', 'add', show.feedUrl)
  const { page } = await launch()
  await expect(page.getByRole('option', { name: 'Harbor TV 2' })).toBeVisible()

  server.kill('SIGTERM')
  // A call that was under way when the server stopped shows an error of its own.
  await expect(page.getByRole('alert').filter({ hasText: 'the app now runs your feeds' })).toBeVisible()
  show.release()
  await page.keyboard.press('F5')
  await expect(page.getByRole('option', { name: 'Harbor TV 5' })).toBeVisible()
})
