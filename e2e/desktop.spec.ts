import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ElectronApplication } from '@playwright/test'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { bytes } from './support/swarm'
import { articles, button, callerOf, rowsOf, startAgain, subscribe } from './support/window'

/** No test can reach the system's tray, so the item is found among the main process's live menu items. */
function chooseFromTray(app: ElectronApplication, label: string): Promise<void> {
  return app.evaluate(async ({ MenuItem }, label) => {
    const session = new (process.getBuiltinModule('node:inspector/promises').Session)()
    session.connect()
    Object.assign(globalThis, { menuItemPrototype: MenuItem.prototype })
    const { result } = await session.post('Runtime.evaluate', { expression: 'menuItemPrototype' })
    const { objects } = await session.post('Runtime.queryObjects', { prototypeObjectId: result.objectId ?? '' })
    await session.post('Runtime.callFunctionOn', {
      objectId: objects.objectId,
      // The menu bar's items have ids.
      functionDeclaration: 'function (label) { this.find((item) => item.label === label && !item.id).click() }',
      arguments: [{ value: label }],
    })
    session.disconnect()
  }, label)
}

test('closed to the tray, Weir keeps taking; otherwise closing quits', async ({ site, profile, launch }) => {
  const { page, app } = await launch()
  await subscribe(page, site, 'Shows', [])
  await callerOf(page)('settings.set', { changes: { autoDownload: true } })
  await callerOf(page)('rules.add', { rule: { name: 'Amber', mustContain: 'amber' } })
  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('option', { name: 'Appearance' }).click()
  await page.getByLabel('Keep running').check()

  // Elsewhere the login item is the system's, outside the throwaway profile.
  if (process.platform === 'linux') {
    const entry = join(profile.dir, '.config', 'autostart', 'weir.desktop')
    await page.getByLabel('Start at login').check()
    await expect.poll(() => readFile(entry, 'utf8').catch(String)).toContain(`"--config-dir=${profile.configDir}"`)
    await page.getByLabel('Start at login').uncheck()
    await expect.poll(() => existsSync(entry)).toBe(false)
  }
  await expect.poll(() => profile.json('config', 'get', 'keepRunning')).toBe(true)

  const closeWindow = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close())
  await Promise.all([page.waitForEvent('close'), closeWindow()])
  site.serve('/Shows', rss('Shows', articles(['Amber Harbor S01E01'])))
  await chooseFromTray(app, 'Refresh All Feeds')
  await expect.poll(() => profile.json('history')).toMatchObject([{ status: 'added' }])

  const [second] = await Promise.all([app.waitForEvent('window'), chooseFromTray(app, 'Show Weir')])
  await expect(rowsOf(second, 'Articles')).toHaveText([/Amber Harbor/])
  await Promise.all([second.waitForEvent('close'), closeWindow()])

  const [third] = await Promise.all([app.waitForEvent('window'), startAgain(profile)])
  await expect(rowsOf(third, 'Articles')).toHaveCount(1)
  await third.keyboard.press('ControlOrMeta+,')
  await third.getByRole('option', { name: 'Appearance' }).click()
  await profile.json('config', 'set', 'keepRunning', 'false')
  await expect(third.getByLabel('Keep running')).not.toBeChecked()
  if (process.platform !== 'darwin') await Promise.all([app.waitForEvent('close'), closeWindow()])
})

test('notifications come in batches', async ({ site, swarm, launch }) => {
  const seeded = await swarm.seed('Amber 0', bytes(20_000))
  const { page, app } = await launch()
  const notified = await app.evaluateHandle(({ Notification }) => {
    const notified: string[] = []
    Notification.prototype.show = function () {
      notified.push(`${this.title}: ${this.body}`)
    }
    return notified
  })
  await callerOf(page)('settings.set', { changes: { autoDownload: true } })
  await callerOf(page)('rules.add', { rule: { name: 'Amber', mustContain: 'amber' } })
  await subscribe(page, site, 'Shows', [
    { title: seeded.name, torrent: seeded.magnet },
    { title: 'Amber gone', torrent: site.url('/gone.torrent') },
    ...articles(['Amber 1', 'Amber 2', 'Amber 3', 'Amber 4']),
  ])
  const all = () => notified.jsonValue()
  await expect.poll(all).toContain('Download finished: Amber 0')
  await expect.poll(all).toContain('A download failed: Amber gone')
  // A busy machine may spread the five over two batches.
  expect((await all()).join('|')).toMatch(/[3-5] torrents added: Amber/)
})

test('a damaged file is restored, and the window says so until dismissed', async ({ profile, launch }) => {
  await profile.json('rule', 'add', 'Amber', '--must-contain', 'amber')
  await writeFile(join(profile.configDir, 'rss', 'rules.json'), '{"version": 1, "ru')
  const { page } = await launch()
  await button(page, 'Rules').click()
  await expect(page.getByRole('row', { name: /Amber/ })).toBeVisible()
  await expect(page.getByRole('alert')).toContainText(/rules\.json was damaged.*restored/)
  await button(page, 'Dismiss').click()
  await expect(page.getByRole('alert')).toHaveCount(0)
})

test('a copy that no installer has announced gets a desktop entry when it is to open magnets', async ({
  profile,
  launch,
}) => {
  test.skip(process.platform !== 'linux', 'Elsewhere the handler is the system’s, outside the throwaway profile')
  const { page, app } = await launch()
  const dataDir = join(profile.dir, 'data')
  await app.evaluate(({ app }, dataDir) => {
    Object.assign(process.env, { XDG_DATA_HOME: dataDir, XDG_DATA_DIRS: `${dataDir}-system` })
    // The last step belongs to a desktop, and the tests have none.
    app.setAsDefaultProtocolClient = () => true
  }, dataDir)
  await callerOf(page)('desktop.handleMagnets', {})
  const name = await app.evaluate(() => process.env.CHROME_DESKTOP ?? '')
  const entry = await readFile(join(dataDir, 'applications', name), 'utf8')
  expect(entry).toContain(`"--config-dir=${profile.configDir}" %U`)
  expect(entry).toContain('x-scheme-handler/magnet')
  expect(existsSync(/^Icon=(.*)/m.exec(entry)[1])).toBe(true)
})
