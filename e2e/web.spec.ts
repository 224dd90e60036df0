import { mkdir, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expectAxeClean } from './support/axe'
import { rss } from './support/feed-xml'
import { startNginx } from './support/nginx'
import { stageShow } from './support/show'
import { bytes } from './support/swarm'
import { DESKTOP, expect, PASSWORD, signIn, test } from './support/web'
import { articles, button, rowsOf } from './support/window'

async function runCommand(page, name) {
  await page.getByRole('button', { name: /^Commands/ }).click()
  await page.keyboard.type(name)
  await page.keyboard.press('Enter')
}

test('a browser does the main job, by a name and without HTTPS', async ({ web, browse, site, swarm, profile }) => {
  const url = web.url.replace('127.0.0.1', 'nas.test')
  await web.stop()
  await web.start('--web-address', url)
  const show = await stageShow(site, swarm)
  const page = await browse()
  await page.goto(url)
  await page.getByLabel('Password').fill('high tide at ten')
  await page.keyboard.press('Enter')
  await expect(page.getByText('That is not the password.')).toBeVisible()
  await expectAxeClean(page, 'sign-in')
  await signIn(page, url)
  expect(await page.evaluate(() => [isSecureContext, document.cookie])).toEqual([false, ''])

  await button(page, 'Add your first feed…').click()
  await page.getByLabel('URL').fill(show.feedUrl)
  await expectAxeClean(page, 'feed dialog')
  await button(page, 'Add').click()
  await button(page, 'Write a rule…').click()
  await page.getByLabel('Must contain').pressSequentially('amber 1080p')
  await expect(page.getByRole('list', { name: 'Matches' }).getByRole('listitem')).toHaveCount(1)
  await expectAxeClean(page, 'rule dialog')
  await button(page, 'Save').click()
  await button(page, 'Turn it on').click()
  show.release()
  await page.keyboard.press('F5')
  await expect.poll(() => show.isDownloaded(profile)).toBe(true)
  await expect(page.getByRole('img', { name: 'Downloaded' })).toHaveCount(2)

  for (const tab of ['RSS', 'Transfers', 'History', 'Shows', 'Rules', 'Event Log']) {
    await page.getByRole('navigation', { name: 'Views' }).getByRole('button', { name: tab }).click()
    await expectAxeClean(page, tab)
  }
  await button(page, 'Settings').click()
  for (const option of await page.getByRole('listbox', { name: 'Settings' }).getByRole('option').all()) {
    await option.click()
    await expectAxeClean(page, await option.innerText())
  }
  await expect(page.locator('.toast.error')).toHaveCount(0)

  const devtools = await page.context().newCDPSession(page)
  const { errors, data } = await devtools.send('Page.getAppManifest')
  expect([errors, JSON.parse(data ?? '').display]).toEqual([[], 'standalone'])
})

test('uploads, downloads and the folder picker stand in for the system’s dialogs', async ({
  web,
  browse,
  site,
  swarm,
  profile,
}) => {
  await mkdir(join(profile.downloadDir, 'Films'))
  const content = bytes(200_000, 'film')
  const { torrent } = await swarm.seed('Pale.Orchard.2019.mkv', content)
  const page = await signIn(await browse(), web.url)
  async function chooseFile(open, name, text) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), open()])
    await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(text) })
  }

  await chooseFile(() => runCommand(page, 'Add Torrent File'), 'Pale Orchard.torrent', torrent)
  await button(page, 'Choose a folder').click()
  const folders = page.getByRole('list', { name: 'Folders' })
  await expect(folders.getByRole('button')).toHaveText([profile.downloadDir])
  await folders.getByRole('button').click()
  await button(folders, 'Films').click()
  await page.getByLabel('New folder in it').fill('2019')
  await expectAxeClean(page, 'folder picker')
  await button(page, 'Choose').click()
  await button(page, 'Add').click()
  const saved = join(profile.downloadDir, 'Films', '2019', 'Pale.Orchard.2019.mkv')
  await expect.poll(async () => content.equals(await readFile(saved).catch(() => Buffer.of()))).toBe(true)

  site.serve('/news', rss('News', []))
  await runCommand(page, 'Import')
  await page.getByLabel('What').selectOption('opml')
  const opml = `<opml><body><outline text="Tide tables" xmlUrl="${site.url('/news')}"/></body></opml>`
  await chooseFile(() => page.getByRole('button', { name: /^Choose (a )?file/ }).click(), 'feeds.opml', opml)
  await button(page, 'Import').click()
  await expect.poll(async () => (await web.call('feeds.list', {})).length).toBe(1)
  await page.keyboard.press('Escape')

  const [download] = await Promise.all([page.waitForEvent('download'), runCommand(page, 'Export Feeds')])
  expect(download.suggestedFilename()).toBe('weir-feeds.opml')
  expect(await readFile(await download.path(), 'utf8')).toContain(site.url('/news'))
  await web.stop()
  expect(await readdir(join(profile.configDir, 'cache', 'uploads'))).toEqual([])
})

test('a lost connection is shown, and the page catches up by itself', async ({ web, browse, site, profile }) => {
  site.serve('/tv', rss('Harbor TV', articles(['Before'])))
  await web.call('feeds.add', { feed: { url: site.url('/tv') } })
  const page = await signIn(await browse(), web.url)
  await expect(rowsOf(page, 'Articles')).toHaveText([/Before/])
  await runCommand(page, 'New Rule')
  await page.getByLabel('Must contain').fill('meanwhile')

  await web.stop('SIGKILL')
  await expect(page.getByText('The connection to Weir is lost')).toBeVisible()
  await page.getByLabel('Must contain').fill('meanwhil')
  await expect(page.getByText('Matches appear here once Weir can be reached again')).toBeVisible()
  site.serve('/tv', rss('Harbor TV', articles(['Meanwhile', 'Before'])))
  await profile.json('refresh')
  await web.start()
  await expect(page.getByText('The connection to Weir is lost')).toBeHidden()
  await expect(page.getByRole('list', { name: 'Matches' }).getByRole('listitem')).toHaveText([/Meanwhile/])
  await expect(page.locator('[role=grid]').first()).toContainText('Meanwhile')
})

test('each browser has its own layout, and loses the page when its session ends', async ({
  web,
  browse,
  site,
  profile,
}) => {
  site.serve('/tv', rss('Harbor TV', articles(['B', 'A'])))
  await web.call('feeds.add', { feed: { url: site.url('/tv') } })
  const [one, other] = [await signIn(await browse(), web.url), await signIn(await browse(), web.url)]
  await one.getByRole('columnheader', { name: 'Title' }).getByRole('button').click()
  await one.reload()
  await expect(rowsOf(one, 'Articles')).toHaveText([/^A/, /^B/])
  await other.reload()
  await expect(rowsOf(other, 'Articles')).toHaveText([/^B/, /^A/])
  expect((await web.call('settings.get', {})).layout.sort).toBe('date')

  await button(one, 'Settings').click()
  await one.getByRole('option', { name: 'Web' }).click()
  await button(one, 'Sign out Chrome on Linux').click()
  await expect(other.getByLabel('Password')).toBeVisible()
  await expect(other.getByText('Harbor TV')).toHaveCount(0)
  await button(one, 'Sign out').click()
  await signIn(one, web.url)

  profile.spawn('web', 'password').stdin.end('another pass phrase\r\n')
  await expect(one.getByRole('button', { name: 'Sign in' })).toBeVisible()
  await signIn(one, web.url, 'another pass phrase')
})

test('tabs that are opened in the background leave the connections to the one in sight', async ({ web, browse }) => {
  const page = await signIn(await browse(), web.url)
  const tabs = await Promise.all(Array.from({ length: 6 }, () => page.context().newPage()))
  for (const tab of tabs) {
    await tab.addInitScript(() => Object.defineProperty(document, 'hidden', { value: true, configurable: true }))
    await tab.goto(web.url)
  }
  await page.reload()
  await expect(button(page, 'Add your first feed…')).toBeVisible()
  await tabs[0].evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: false })
    document.dispatchEvent(new Event('visibilitychange'))
  })
  await expect(button(tabs[0], 'Add your first feed…')).toBeVisible()
})

test('a page of another origin cannot use the session', async ({ web, browse, site }) => {
  const page = await signIn(await browse(), web.url)
  site.serve('/other', `<iframe src="${web.url}"></iframe>`, { 'content-type': 'text/html' })
  // Its port alone differs, so the browser sends the cookie along.
  const other = await page.context().newPage()
  await other.goto(site.url('/other'))
  const [refusal] = await Promise.all([
    other.waitForResponse(/settings.set/).catch(() => null),
    other.evaluate((url) => {
      const form = Object.assign(document.createElement('form'), { method: 'POST', enctype: 'text/plain', action: url })
      form.append(
        Object.assign(document.createElement('input'), { name: '{"changes":{"addPaused":true},"a":"', value: '"}' }),
      )
      document.body.appendChild(form).submit()
    }, `${web.url}api/calls/settings.set`),
  ])
  expect(refusal?.status()).toBe(403)
  expect((await web.call('settings.get', {})).addPaused).toBe(false)
})

for (const [name, upstreamPath] of [
  ['takes off', '/'],
  ['passes on', ''],
]) {
  test(`it works behind an nginx that ${name} a sub-path`, async ({ web, browse, site, profile }) => {
    const nginx = await startNginx(profile.dir, '/weir/', new URL(web.url).origin + upstreamPath)
    try {
      const url = `https://nas.test:${nginx.port}/weir/`
      await web.stop()
      await web.start('--web-address', url)
      const page = await signIn(await browse({ ...DESKTOP, ignoreHTTPSErrors: true }), url.slice(0, -1))
      expect(await page.context().cookies()).toMatchObject([
        { path: '/weir', secure: true, httpOnly: true, sameSite: 'Strict' },
      ])
      site.serve('/tv', rss('Harbor TV', articles(['Through the proxy'])))
      await web.call('feeds.add', { feed: { url: site.url('/tv') } })
      await expect(rowsOf(page, 'Articles')).toHaveText([/Through the proxy/])

      await web.stop()
      await expect(page.getByText('The connection to Weir is lost')).toBeVisible()
      await web.start('--web-address', url)
      await expect(page.getByText('The connection to Weir is lost')).toBeHidden()
    } finally {
      await nginx.close()
    }
  })
}

test('a switch in the app serves it', async ({ launch, browse }) => {
  const { page } = await launch()
  await button(page, 'Settings').click()
  await page.getByRole('option', { name: 'Web' }).click()
  await page.getByLabel('Port').fill('0')
  await page.getByRole('switch', { name: 'Serve this window to browsers' }).click()
  await expect(page.getByRole('region', { name: 'Web interface' })).toContainText('needs a password')
  await page.getByLabel('Password').fill(PASSWORD)
  await button(page, 'Set password').click()
  const url = (await page.getByText(/^It is at/).innerText()).split(' ').at(-1)
  const browser = await signIn(await browse(), url)
  await expect(page.getByRole('region', { name: 'Signed in' })).toContainText('Chrome on Linux')
  await page.getByRole('switch', { name: 'Serve this window to browsers' }).click()
  await expect(browser.getByText('The connection to Weir is lost')).toBeVisible()
})
