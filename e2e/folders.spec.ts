import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from './support/fixtures'
import { articles, button, callerOf, rowsOf, subscribe } from './support/window'

test('feeds go into folders by key and by drag, and change many at once', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  const dialog = page.getByRole('dialog')
  const list = page.getByRole('listbox', { name: 'Feeds', exact: true })
  const rows = list.getByRole('option')
  const row = (name: string) => rows.filter({ hasText: name })
  for (const [index, name] of ['Harbor', 'Moor', 'Ridge'].entries())
    await subscribe(page, site, name, articles([`Moss ${name}`], index))
  const { id } = await call('rules.add', { rule: { name: 'Moss', mustContain: 'Moss', folders: ['TV'] } })
  await page.keyboard.press('Control+3')
  await expect(rows).toHaveText(['All feeds 3', 'TV', 'Harbor 1', 'Moor 1', 'Ridge 1'])

  await test.step('two feeds move by keyboard, with a count of what a rule would catch', async () => {
    await row('Harbor').click()
    await page.keyboard.press('Shift+ArrowDown')
    await page.keyboard.press('v')
    await dialog.getByLabel('Folder').fill('tv/Drama')
    await expect(dialog.getByRole('status')).toContainText('would now catch 2 stored articles')
    await page.keyboard.press('Enter')
    await expect(rows).toHaveText(['All feeds 3', 'TV 2', 'Drama 2', 'Harbor 1', 'Moor 1', 'Ridge 1'])
    await expect(dialog).toBeHidden()
  })

  await test.step('a folder lists its articles, closes, and takes a dragged feed', async () => {
    await row('Drama').click()
    await expect(rowsOf(page, 'Articles')).toHaveCount(2)
    await page.keyboard.press('ArrowLeft')
    await expect(rows).toHaveText(['All feeds 3', 'TV 2', 'Drama 2', 'Ridge 1'])
    await row('Ridge').dragTo(row('TV'))
    await expect(rows).toHaveText(['All feeds 3', 'TV 3', 'Drama 2', 'Ridge 1'])
  })

  await test.step('the filter and the failing count find feeds in closed folders', async () => {
    await page.getByLabel('Filter feeds').fill('moo')
    await expect(rows).toHaveText(['All feeds 3', 'TV 1', 'Drama 1', 'Moor 1'])
    await page.keyboard.press('Escape')
    site.serve('/Harbor', 'Closed')
    await call('feeds.refresh', {})
    await button(page, '1 failing').click()
    await expect(rows).toHaveText(['All feeds 3', 'TV 1', 'Drama 1', 'Harbor 1'])
    await button(page, '1 failing').click()
  })

  await test.step('a renamed folder keeps its rule, and a removed one switches it off', async () => {
    await row('TV').click()
    await page.keyboard.press('F2')
    await dialog.getByLabel('Name').fill('Series')
    await page.keyboard.press('Enter')
    await expect(row('Series')).toHaveAttribute('aria-selected', 'true')
    await expect(dialog).toBeHidden()
    expect(await call('rules.list', {})).toMatchObject([{ id, folders: ['Series'] }])
    await list.press('Delete')
    await button(dialog, 'Remove').click()
    await expect(rows).toHaveText(['All feeds 3', 'Harbor 1', 'Moor 1', 'Ridge 1'])
    expect(await call('rules.list', {})).toMatchObject([{ enabled: false, feeds: [], folders: [] }])
    await button(page, 'Undo').click()
    await expect(row('Series')).toBeVisible()
    await expect.poll(() => call('rules.list', {})).toMatchObject([{ enabled: true, folders: ['Series'] }])
    await row('Series').click()
    await list.press('Delete')
    await button(dialog, 'Remove').click()
    await expect(rows).toHaveText(['All feeds 3', 'Harbor 1', 'Moor 1', 'Ridge 1'])
    await expect(dialog).toBeHidden()
  })

  await test.step('chosen feeds are switched off and removed together', async () => {
    await row('Harbor').click()
    await row('Ridge').click({ modifiers: ['ControlOrMeta'] })
    await page.keyboard.press('F2')
    await dialog.getByLabel('Refreshing').selectOption('off')
    await button(dialog, 'Save').click()
    await expect(list.getByRole('img', { name: 'switched off' })).toHaveCount(2)
    await expect(dialog).toBeHidden()
    await list.press('Delete')
    await button(dialog, 'Remove').click()
    await expect(rows).toHaveText(['All feeds 1', 'Moor 1'])
  })
})

test('a folder that is renamed under an open rule stays its folder, and the palette finds it', async ({
  site,
  launch,
}) => {
  const { page } = await launch()
  const call = callerOf(page)
  const dialog = page.getByRole('dialog')
  const feed = await subscribe(page, site, 'Harbor', articles(['Moss Harbor']))
  await call('feeds.editMany', { ids: [feed.id], changes: { folder: 'TV' } })
  await call('rules.add', { rule: { name: 'Moss', mustContain: 'Moss', folders: ['TV'] } })
  await page.getByText('Rules', { exact: true }).first().click()
  await page.getByRole('row').filter({ hasText: 'Moss' }).click()
  await page.keyboard.press('F2')
  await expect(dialog).toContainText('Feeds: all in TV')
  await call('folders.rename', { path: 'TV', to: 'Series' })
  await expect(dialog).toContainText('Feeds: all in Series')
  await button(dialog, 'Save').click()
  await expect(dialog).toBeHidden()
  expect(await call('rules.list', {})).toMatchObject([{ folders: ['Series'] }])

  await page.keyboard.press('Control+Shift+P')
  await page.keyboard.type('series')
  await dialog.getByRole('option').filter({ hasText: 'Folder' }).click()
  const list = page.getByRole('listbox', { name: 'Feeds', exact: true })
  await expect(list.getByRole('option', { selected: true })).toContainText('Series')
})

test('of very many feeds only those in view are drawn, and keys and scrolling reach them all', async ({
  launch,
  profile,
  site,
}) => {
  const outlines = Array.from(
    { length: 400 },
    (_, number) => `<outline text="Feed ${number}" xmlUrl="${site.url(`/${number}`)}"/>`,
  )
  await writeFile(join(profile.dir, 'many.opml'), `<opml><body>${outlines.join('')}</body></opml>`)
  await profile.json('import', 'opml', join(profile.dir, 'many.opml'))
  const { page } = await launch()
  const list = page.getByRole('listbox', { name: 'Feeds' })
  const row = (number) => list.getByRole('option', { name: new RegExp(`Feed ${number}$`) })
  await row(0).click()
  expect(await list.getByRole('option').count()).toBeLessThan(60)

  await page.keyboard.press('End')
  await expect(row(399)).toHaveAttribute('aria-selected', 'true')
  await expect(row(399)).toBeInViewport()
  await expect(row(390)).toBeInViewport()
  await list.evaluate((element) => element.scrollTo(0, (element.scrollHeight * 195) / 401))
  await row(200).click()
  await expect(row(200)).toHaveAttribute('aria-posinset', '202')
  await expect(row(200)).toHaveAttribute('aria-selected', 'true')
})
