import { once } from 'node:events'
import { readdir } from 'node:fs/promises'
import { CORE, ENGINE, pidOf } from './support/app'
import { expect, test } from './support/fixtures'
import { stageShow } from './support/show'
import { until } from './support/until'
import { articles, callerOf, chooseFromMenuBar, rowsOf, subscribe } from './support/window'

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

test('core is killed mid-download: the window carries on, and everything arrives once', async ({
  site,
  swarm,
  profile,
  launch,
}) => {
  const show = await stageShow(site, swarm)
  await swarm.limitUpload(300_000)
  const { app, page } = await launch()
  const call = callerOf(page)
  await call('feeds.add', { feed: { url: show.feedUrl } })
  await call('settings.set', { changes: { autoDownload: true } })
  await call('rules.add', { rule: { name: 'Amber', mustContain: 'amber 1080p', mustNotContain: 'S01E01' } })
  show.release()
  await call('feeds.refresh', {})
  await until(async () => (await call('transfers.list', {})).some(({ progress }) => progress > 0), 'the first bytes')

  const engine = await pidOf(app, ENGINE)
  process.kill(await pidOf(app, CORE), 'SIGKILL')
  // A call that was in flight may show its own failure too.
  await expect(page.getByRole('alert').filter({ hasText: 'has started again' })).toBeVisible()
  expect(isAlive(engine)).toBe(false)

  await swarm.limitUpload(0)
  await until(() => show.isDownloaded(profile), 'the files')
  await call('feeds.refresh', {})
  await expect(page.getByRole('option', { name: /^Harbor TV/ })).toBeVisible()
  expect(await profile.json('history')).toMatchObject([{ status: 'added' }, { status: 'added' }])
  expect(site.requests.filter(({ path }) => path.endsWith('.torrent'))).toHaveLength(1)
  expect(await readdir(profile.downloadDir)).toHaveLength(2)
  expect((await profile.weir('serve')).stderr).toContain(`The Weir app (process ${app.process().pid})`)
})

test('core keeps dying: Weir gives up and says so', async ({ launch }) => {
  const { app, page } = await launch()
  let core: number | undefined
  for (let deaths = 0; deaths < 5; deaths++) {
    core = await pidOf(app, CORE, core)
    await callerOf(page)('settings.get', {})
    process.kill(core, 'SIGKILL')
  }
  await expect(page.getByRole('alert').filter({ hasText: 'until you quit Weir' })).toBeVisible()
  await expect(callerOf(page)('settings.get', {})).rejects.toThrow('Weir keeps stopping unexpectedly')
})

test.describe('signals', () => {
  test.skip(process.platform === 'win32', 'Windows has none')

  test('core is frozen: quitting ends it at a deadline, and what was saved opens', async ({ profile, launch }) => {
    const { app, page } = await launch()
    await callerOf(page)('rules.add', { rule: { name: 'Amber', mustContain: 'amber' } })
    const core = await pidOf(app, CORE)
    const exit = once(app.process(), 'exit')
    process.kill(core, 'SIGSTOP')
    try {
      await app.evaluate(({ app }) => {
        // Asking again changes nothing.
        app.once('will-quit', () => setImmediate(() => app.quit()))
        app.quit()
      })
      expect(await exit).toEqual([1, null])
      await until(() => !isAlive(core), 'core to end')
    } finally {
      if (isAlive(core)) process.kill(core, 'SIGKILL')
    }
    expect(await profile.json('rule', 'list')).toMatchObject([{ name: 'Amber' }])
  })

  test('core is frozen: the menus still answer, and a waiting call fails when it dies', async ({ launch }) => {
    const launched = await launch()
    const { app, page } = launched
    const core = await pidOf(app, CORE)
    process.kill(core, 'SIGSTOP')
    const waiting = callerOf(page)('feeds.list', {}).catch((error) => error.message)
    try {
      await chooseFromMenuBar(launched, 'File', 'Add Magnet or Link…')
      await expect(page.getByRole('dialog')).toBeVisible()
    } finally {
      process.kill(core, 'SIGKILL')
    }
    expect(await waiting).toBe('Weir stopped unexpectedly before it could finish')
  })

  for (const signal of ['SIGTERM', 'SIGINT'] as const) {
    test(`${signal} to the app and core together saves what is unsaved`, async ({ site, launch }) => {
      const { app, page } = await launch()
      const [main, core] = [app.process(), await pidOf(app, CORE)]
      await subscribe(page, site, 'Shows', articles(['Amber Harbor S01E01']))
      const exited = once(main, 'exit')
      process.kill(core, signal)
      main.kill(signal)
      expect(await exited).toEqual([0, null])
      expect(isAlive(core)).toBe(false)

      const second = (await launch()).page
      await second.getByRole('option', { name: 'Shows 1' }).click()
      await expect(rowsOf(second, 'Articles')).toHaveText([/Amber Harbor/])
    })
  }

  test('the app is killed: core and the engine go with it', async ({ site, launch }) => {
    const { app, page } = await launch()
    await callerOf(page)('settings.set', { changes: { autoDownload: true } })
    await callerOf(page)('rules.add', { rule: { name: 'Amber', mustContain: 'amber' } })
    await subscribe(page, site, 'Shows', articles(['Amber Harbor S01E01']))
    const children = [await pidOf(app, CORE), await pidOf(app, ENGINE)]
    app.process().kill('SIGKILL')
    await expect.poll(() => children.filter(isAlive)).toEqual([])
  })
})
