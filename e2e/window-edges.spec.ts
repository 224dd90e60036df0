import { join } from 'node:path'
import { resize } from './support/app'
import { expect, test } from './support/fixtures'
import { articles, button, callerOf, rowsOf, subscribe } from './support/window'

test('the article list acts on what is chosen, and keeps its place', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  const titles = Array.from({ length: 200 }, (_, index) => `Reef ${index + 1}`)
  const feed = await subscribe(page, site, 'Shows', articles(titles))
  await subscribe(page, site, 'Blog', [
    { title: 'Tide tables', link: site.url('/tides.html'), date: new Date(2020, 1) },
  ])
  const rows = rowsOf(page, 'Articles')
  const dialog = page.getByRole('dialog')
  const feeds = page.getByRole('listbox', { name: 'Feeds' })

  await test.step('Toggle Read in the menu reads an unread article', async () => {
    await rows.nth(3).click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Toggle Read' }).click()
    await expect(feeds.getByRole('option', { name: 'Shows' })).toHaveText('Shows 199')
  })

  await test.step('a held Enter opens the row that is still chosen, and adds nothing', async () => {
    await rows.nth(1).click({ modifiers: ['ControlOrMeta'] })
    await rows.nth(1).click({ modifiers: ['ControlOrMeta'] })
    await page.keyboard.down('Enter')
    await expect(dialog.locator('.subject')).toHaveText('Reef 4')
    await page.keyboard.down('Enter')
    await page.keyboard.up('Enter')
    await button(dialog, 'Cancel').click()
  })

  await test.step('sorting keeps the chosen row in view', async () => {
    await button(page, 'Date').click()
    await expect(page.getByRole('row', { selected: true })).toHaveAttribute('aria-rowindex', '199')
    await expect(page.getByRole('row', { selected: true })).toBeInViewport()
  })

  await test.step('D on a blog post takes nothing', async () => {
    await feeds.getByRole('option', { name: 'Blog' }).click()
    await expect(rows).toHaveCount(1)
    await rows.click()
    await page.keyboard.press('d')
    await expect(page.getByText('This article has no torrent.')).toBeVisible()
    expect(await call('history.page', {})).toMatchObject({ total: 0 })
  })

  await test.step('arrows go on to the feeds when the list empties', async () => {
    await page.keyboard.press('u')
    await expect(page.getByText('Nothing unread')).toBeVisible()
    await page.keyboard.press('ArrowUp')
    await expect(feeds.getByRole('option', { selected: true })).toContainText('Shows')
  })

  await test.step('F5 leaves a feed that is switched off', async () => {
    await call('feeds.edit', { id: feed.id, changes: { enabled: false } })
    await expect(button(page, 'Edit feed…')).toBeVisible()
    await page.keyboard.press('F5')
    await expect(page.getByText('Shows is switched off.')).toBeVisible()
  })

  await test.step('the next feed takes the place of a removed one', async () => {
    await call('feeds.remove', { id: feed.id })
    await expect(feeds.getByRole('option', { selected: true })).toContainText('Blog')
  })
})

test('what was typed is not lost without a question', async ({ site, launch, profile }) => {
  const { page } = await launch()
  const call = callerOf(page)
  await call('settings.set', { changes: { categories: [{ name: 'TV', folder: join(profile.dir, 'TV') }] } })
  await call('rules.add', { rule: { name: 'Moss', mustContain: 'moss', category: 'TV' } })
  await subscribe(page, site, 'Shows', articles(['Reef 1']))

  await test.step('a typed folder outlasts the choice of a category', async () => {
    await rowsOf(page, 'Articles').dblclick()
    const folder = page.getByLabel('Folder', { exact: true })
    await folder.fill('/mine')
    await page.getByLabel('Category').selectOption('TV')
    await expect(folder).toHaveAttribute('placeholder', /TV$/)
    await expect(folder).toHaveValue('/mine')
    await page.keyboard.press('Escape')
  })

  await test.step('Esc asks about an edited rule, each time', async () => {
    await page.keyboard.press('ControlOrMeta+Shift+N')
    await page.getByLabel('Must contain').fill('reef')
    const question = page.getByRole('dialog', { name: 'Discard your changes?' })
    for (const _ of [1, 2]) {
      await page.keyboard.press('Escape')
      await expect(question).toBeVisible()
      await page.keyboard.press('Escape')
      await expect(question).toHaveCount(0)
      await expect(page.getByLabel('Must contain')).toHaveValue('reef')
    }
    await page.keyboard.press('Escape')
    await button(question, 'Discard').click()
    await expect(page.getByRole('dialog')).toHaveCount(0)
  })

  await test.step('leaving Settings asks about a typed filter', async () => {
    await page.keyboard.press('ControlOrMeta+,')
    await page.getByRole('button', { name: /^Add .*filter/i }).click()
    await page.getByRole('region', { name: 'Pipe filters' }).getByRole('combobox').fill('cat')
    await page.getByRole('option', { name: 'Downloads' }).click()
    await button(page.getByRole('dialog'), 'Save filters').click()
    await expect.poll(() => call('settings.get', {})).toMatchObject({ pipeFilters: [{ program: 'cat' }] })
  })

  await test.step('removing a category names its rules', async () => {
    await button(page, 'Remove TV').click()
    await expect(page.getByRole('dialog')).toContainText('1 rule uses it: “Moss”')
  })
})

test('the next transfer takes the place of a removed one', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  await subscribe(page, site, 'Shows', articles(['Reef 1', 'Reef 2', 'Reef 3', 'Reef 4']))
  for (const { id } of await call('articles.list', { query: {} })) await call('articles.download', { ids: [id] })
  await page.keyboard.press('ControlOrMeta+1')
  const rows = rowsOf(page, 'Transfers')
  await expect(rows).toHaveCount(4)
  await rows.filter({ hasText: 'Reef 2' }).click()
  const removed = (await call('transfers.list', {})).find(({ name }) => name === 'Reef 2')
  await call('transfers.remove', { infoHash: removed?.infoHash ?? '', deleteFiles: false })
  await expect(page.getByRole('row', { selected: true })).toContainText('Reef 1')
})

test('a message lies under the Add dialog, however long it is', async ({ site, launch }) => {
  const weir = await launch()
  const { page } = weir
  await resize(weir, { width: 900, height: 600 })
  await subscribe(page, site, 'Shows', articles(['Reef 1']))
  await rowsOf(page, 'Articles').dblclick()
  const add = button(page.getByRole('dialog'), 'Add')
  await expect(add).toBeVisible()
  // Stands in for a pile of long messages, which would leave by themselves at a time that the test cannot know.
  await page.locator('.toasts').evaluate((toasts) => {
    toasts.style.inset = '0'
  })
  await add.click()
  await expect.poll(() => callerOf(page)('history.page', {})).toMatchObject({ total: 1 })
})
