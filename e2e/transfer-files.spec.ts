import { existsSync } from 'node:fs'
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import type { Placement } from '../shared/model/take'
import { expect, test } from './support/fixtures'
import { startRealClient } from './support/real-clients'
import type { Site } from './support/site'
import { bytes, makeTorrent } from './support/swarm'
import { answerChooser, button, callerOf, chooseFromMenuBar, rowsOf, subscribe } from './support/window'

async function add(
  page: Page,
  site: Site,
  { torrent }: { torrent: Buffer },
  choices: Partial<Placement> = {},
): Promise<void> {
  const call = callerOf(page)
  site.serve('/next.torrent', torrent)
  const { id } = await call('offers.open', { from: { source: site.url('/next.torrent') } })
  await call('offers.accept', { id, placement: await call('offers.place', { choices }) })
  await page.keyboard.press('ControlOrMeta+1')
}

const messages = (page: Page) => page.getByRole('region', { name: 'Messages' })

test('a pack is ticked, rechecked, repaired, moved, waited for and removed', async ({
  site,
  swarm,
  profile,
  launch,
}) => {
  const content = { 'e1.mkv': bytes(2 ** 17, 1), 'e2.mkv': bytes(2 ** 17, 2), 'e3.mkv': bytes(2 ** 17, 3) }
  const weir = await launch()
  const { page } = weir
  const [transfer, files, dialog] = [rowsOf(page, 'Transfers'), rowsOf(page, 'Files'), page.getByRole('dialog')]
  const details = page.getByRole('region', { name: 'the details' })
  const second = join(profile.downloadDir, 'Pack', 'e2.mkv')
  const library = join(profile.dir, 'Library')
  await add(page, site, await swarm.seed('Pack', content), { skipFiles: [1] })
  await expect(transfer).toContainText('Seeding')
  await transfer.click()

  await test.step('a file is ticked later', async () => {
    await expect(files.nth(1)).toContainText('Not fetched')
    await page.getByRole('checkbox', { name: 'Download Pack/e2.mkv' }).check()
    await expect(files.nth(1)).toContainText('100%')
    await expect(transfer).toContainText('Seeding')
    await button(page, 'Recheck').click()
    await expect(messages(page)).toContainText('Checked Pack: nothing differs.')
  })

  await test.step('a changed file is replaced only after a clear yes', async () => {
    await writeFile(second, 'mine')
    await button(page, 'Recheck').click()
    await expect(dialog).toContainText('Pack/e2.mkv differs from the torrent')
    await page.keyboard.press('Enter')
    await button(dialog, 'Leave as it is').click()
    await expect(files.nth(1)).toContainText('Changed')
    expect(await readFile(second, 'utf8')).toBe('mine')
    await button(details, 'Repair…').click()
    await button(dialog, 'Replace changed files').click()
    await expect.poll(async () => content['e2.mkv'].equals(await readFile(second))).toBe(true)
    await expect(transfer).toContainText('Seeding')
  })

  await test.step('it moves to the folder that is chosen', async () => {
    await mkdir(library)
    await answerChooser(weir, library)
    await chooseFromMenuBar(weir, 'Transfer', 'Move to Another Folder…')
    await expect(messages(page)).toContainText('Moved Pack to ~/Library.')
    expect([existsSync(second), existsSync(join(library, 'Pack', 'e2.mkv'))]).toEqual([false, true])
  })

  await test.step('it waits for a folder that is away', async () => {
    await rename(library, `${library} away`)
    await expect(transfer).toContainText('Waiting', { timeout: 30_000 })
    await button(page, 'Resume').click()
    await button(dialog, 'Keep waiting').click()
    await rename(`${library} away`, library)
    await expect(transfer).toContainText('Seeding', { timeout: 30_000 })
  })

  await test.step('the removal says what went and what stayed', async () => {
    await writeFile(join(library, 'Pack', 'e3.mkv'), 'mine')
    await button(page, 'Remove…').click()
    await button(dialog, 'Remove and delete files').click()
    await expect(messages(page)).toContainText('Deleted Pack/e1.mkv and Pack/e2.mkv. Pack/e3.mkv stays because')
  })
})

test('the last of 1,500 files is ticked by keyboard, and the last tick stays', async ({ site, launch }) => {
  const { page } = await launch()
  const pack = makeTorrent(
    'Many',
    Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`${n + 1}.txt`, bytes(10, n)])),
  )
  const unticked = async () =>
    (await callerOf(page)('transfers.details', pack)).files.filter(({ wanted }) => !wanted).map(({ path }) => path)
  await add(page, site, pack, { paused: true })
  await rowsOf(page, 'Transfers').click()
  await page.getByRole('grid', { name: 'Files' }).focus()
  for (const key of ['End', 'Shift+ArrowUp', 'Space']) await page.keyboard.press(key)
  await expect.poll(unticked).toEqual(['Many/1499.txt', 'Many/1500.txt'])
  await expect(page.getByRole('checkbox', { name: 'Download Many/1500.txt' })).not.toBeChecked()
  for (const key of ['ControlOrMeta+a', 'Space']) await page.keyboard.press(key)
  await expect.poll(unticked).toEqual([])
  await page.keyboard.press('Space')
  await expect(messages(page)).toContainText('At least one file must stay ticked')
  await expect(page.getByRole('checkbox', { name: 'Download Many/1500.txt' })).toBeChecked()
})

test('a client moves to a typed folder, and its failure hides nothing of the other transfers', async ({
  site,
  profile,
  launch,
}) => {
  const client = await startRealClient('transmission')
  try {
    const { page } = await launch()
    const [call, transfers, dialog] = [callerOf(page), rowsOf(page, 'Transfers'), page.getByRole('dialog')]
    const data = bytes(1000)
    await writeFile(join(client.downloadDir, 'Far.mkv'), data)
    await call('clients.add', { client: client.draft })
    await add(page, site, makeTorrent('Far.mkv', data), { client: 'box' })
    await expect(transfers).toContainText('Seeding')
    await transfers.click()
    await page.keyboard.press('m')
    await dialog.getByLabel('Move to').fill(join(profile.dir, 'Typed'))
    await page.keyboard.press('Enter')
    await expect(messages(page)).toContainText('Moved Far.mkv')
    expect(existsSync(join(profile.dir, 'Typed', 'Far.mkv'))).toBe(true)

    const items = ['Amber', 'Reef'].map((title) => {
      site.serve(`/${title}.torrent`, makeTorrent(title, bytes(1000, title)).torrent)
      return { title, torrent: site.url(`/${title}.torrent`) }
    })
    await subscribe(page, site, 'Shows', items)
    await call('articles.download', { ids: (await call('articles.list', {})).map(({ id }) => id) })
    await client.stop()
    await expect(transfers).toHaveCount(3)
    await transfers.first().click()
    for (const key of ['ControlOrMeta+a', 'p']) await page.keyboard.press(key)
    await expect(messages(page)).toContainText('Paused 2 transfers.')
    await page.keyboard.press('Delete')
    await button(dialog, 'Remove, keep files').click()
    await expect(messages(page).getByRole('alert').last()).toContainText(
      /Removed 2 transfers without deleting any file\.\s+Could not remove Far\.mkv: box cannot be reached/,
    )
    await expect(transfers).toHaveCount(1)

    await page.keyboard.press('ControlOrMeta+3')
    await expect(page.getByRole('img', { name: 'Removed unfinished' })).toHaveCount(2)
    await rowsOf(page, 'Articles').first().click()
    await expect(page.getByRole('article')).toContainText('Removed unfinished. Added by you')
    await page.keyboard.press('w')
    await expect(dialog).toContainText('Removed unfinished')
  } finally {
    await client.close()
  }
})
