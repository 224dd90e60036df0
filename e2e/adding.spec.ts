import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fakeMagnet } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { bytes, makeTorrent } from './support/swarm'
import { answerChooser, button, callerOf, rowsOf, startAgain, subscribe } from './support/window'

test('an article opens the Add dialog, whose choices are followed', async ({ site, swarm, profile, launch }) => {
  const files = { 'keep.bin': bytes(131_072, 1), 'leave.bin': bytes(131_072, 2) }
  const [linked, magnetic, direct] = await Promise.all([
    swarm.seed('Linked', bytes(50_000)),
    swarm.seed('Bundle', files),
    swarm.seed('Direct', bytes(60_000)),
  ])
  site.serve('/linked.torrent', linked.torrent)
  const { page } = await launch()
  const call = callerOf(page)
  await call('settings.set', { changes: { categories: [{ name: 'Data', folder: join(profile.dir, 'Data') }] } })
  await subscribe(page, site, 'Files', [
    { title: 'By link', torrent: site.url('/linked.torrent') },
    { title: 'By magnet', link: magnetic.magnet },
    { title: 'In the text', description: `Get it at ${direct.magnet}` },
    { title: 'Gone', torrent: site.url('/gone.torrent') },
  ])
  const dialog = page.getByRole('dialog', { name: 'Add torrent' })
  const row = (title: string) => rowsOf(page, 'Articles').filter({ hasText: title })

  await test.step('Enter fetches a link first; a category sets the folder', async () => {
    await row('By link').click()
    await page.keyboard.press('Enter')
    await expect(dialog).toContainText(/FROM RSS.*Linked.*1 of 1 file, \d+ KB/)
    await dialog.getByLabel('Category').selectOption('Data')
    await expect(dialog.getByLabel('Folder', { exact: true })).toHaveValue(/Data$/)
    await dialog.getByLabel('Start paused').check()
    await button(dialog, 'Add').click()
    await expect(page.getByRole('grid', { name: 'Articles' })).toBeFocused()
    expect(await call('transfers.list', {})).toMatchObject([{ state: 'paused', savePath: join(profile.dir, 'Data') }])
  })

  await test.step('a double-click on a magnet lists its files, and an unticked one is not fetched', async () => {
    await row('By magnet').dblclick()
    await button(dialog, 'Untick all').click()
    await expect(button(dialog, 'Add')).toBeDisabled()
    await dialog.getByLabel('keep.bin').check()
    await button(dialog, 'Add').click()
    await expect(row('By magnet').getByRole('img', { name: 'Downloaded' })).toBeVisible()
    expect(await readFile(join(profile.downloadDir, 'Bundle', 'keep.bin'))).toEqual(files['keep.bin'])
    expect(existsSync(join(profile.downloadDir, 'Bundle', 'leave.bin'))).toBe(false)
  })

  await test.step('Download adds at once', async () => {
    await row('In the text').click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Download' }).click()
    await expect(row('In the text').getByRole('img', { name: 'Downloaded' })).toBeVisible()
    await expect(dialog).toHaveCount(0)
  })

  await test.step('a dead link is said in the dialog', async () => {
    await row('Gone').dblclick()
    await expect(dialog.getByRole('alert')).toContainText('404')
    await expect(button(dialog, 'Add')).toBeDisabled()
  })
})

test('files, links, pastes, drops and the operating system reach the Add dialog', async ({ profile, launch }) => {
  const file = join(profile.dir, 'a file.torrent')
  await writeFile(file, makeTorrent('From a file', bytes(1000)).torrent)
  const magnet = (name: string) => `${fakeMagnet(name.length)}&dn=${name}`
  const weir = await launch([magnet('AtStart')])
  const { page } = weir
  const dialog = page.getByRole('dialog', { name: 'Add torrent' })
  async function expectOffer(name: string) {
    await expect(dialog).toContainText(name)
    await expect(dialog).not.toContainText('FROM RSS')
    await page.keyboard.press('Escape')
    await expect(dialog).toHaveCount(0)
  }
  async function drop(data: { items: { mimeType: string; data: string }[]; files?: string[] }) {
    const session = await page.context().newCDPSession(page)
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await session.send('Input.dispatchDragEvent', { type, x: 600, y: 200, data: { ...data, dragOperationsMask: 1 } })
  }
  await expectOffer('AtStart')

  await answerChooser(weir, file)
  await page.keyboard.press('ControlOrMeta+o')
  await expectOffer('From a file')

  await page.keyboard.press('ControlOrMeta+u')
  await page.getByLabel('Magnet or .torrent link').fill(magnet('Typed'))
  await page.keyboard.press('Enter')
  await expectOffer('Typed')

  await weir.app.evaluate(({ clipboard }, text) => clipboard.writeText(text), magnet('Pasted'))
  await page.keyboard.press('ControlOrMeta+v')
  await expectOffer('Pasted')

  await drop({ items: [{ mimeType: 'text/plain', data: magnet('Dropped') }] })
  await expectOffer('Dropped')
  await drop({ items: [], files: [file] })
  await expectOffer('From a file')
  await drop({ items: [{ mimeType: 'text/plain', data: 'a shopping list' }] })
  await expect(page.getByText('That is not a magnet link or a .torrent file')).toBeVisible()
  expect(await callerOf(page)('transfers.list', {})).toEqual([])

  await callerOf(page)('settings.set', { changes: { addPaused: true } })
  expect(await startAgain(profile, file, magnet('Handed'))).toBe(0)
  await expect(dialog).toHaveCount(2)
  await expect(dialog.last()).toContainText('From a file')
  await expect(dialog.last().getByLabel('Start paused')).toBeChecked()
  await button(dialog.last(), 'Add').click()
  await expect(dialog).toHaveCount(1)
  await expectOffer('Handed')
  await page.keyboard.press('Escape')
  await expect(rowsOf(page, 'Transfers')).toHaveText([/From a file.*Paused/])
  expect(weir.app.windows()).toHaveLength(1)
})
