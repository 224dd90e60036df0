import { expect, test } from './support/fixtures'
import { articles, button, callerOf, rowsOf, subscribe } from './support/window'

const NAMES = ['Amber', 'Reef', 'Salt', 'Moss', 'Fern']

test('rules are moved, sorted and changed many at once, and found by the palette', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  await subscribe(page, site, 'Harbor feed', articles(['Amber S01E01', 'Reef S01E01 cam', 'Salt S01E01']))
  for (const name of NAMES) await call('rules.add', { rule: { name, mustContain: name } })
  const [grid, rows] = [page.getByRole('grid', { name: 'Rules' }), rowsOf(page, 'Rules')]
  const saved = () => call('rules.list', {})
  const order = async () => (await saved()).map(({ name }) => name).join(' ')
  await button(page, 'Rules').click()
  await expect(rows).toHaveCount(5)

  await test.step('every press of Alt+↑ counts, also before the last one is saved', async () => {
    await grid.press('End')
    await grid.evaluate((element) => {
      for (let press = 0; press < 3; press++)
        element.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowUp', altKey: true, bubbles: true }))
    })
    await expect.poll(order).toBe('Amber Fern Reef Salt Moss')
  })

  await test.step('sorting leaves the order in which they run', async () => {
    await button(grid, 'Name').click()
    await expect(rows).toHaveText([/^1Amber/, /^2Fern/, /^5Moss/, /^3Reef/, /^4Salt/])
    await button(grid, 'Order').click()
  })

  await test.step('a field is set on all, after a count', async () => {
    await grid.press('ControlOrMeta+a')
    await grid.press('Enter')
    const dialog = page.getByRole('dialog', { name: 'Edit 5 rules' })
    await expect(dialog).toContainText('3 stored articles match')
    await dialog.getByLabel('Field').selectOption('Must not contain')
    await dialog.getByRole('textbox', { name: 'Must not contain' }).fill('cam')
    await expect(dialog).toContainText('2 stored articles match; a run would add 2 now')
    await button(dialog, 'Save').click()
    await expect.poll(saved).toMatchObject(NAMES.map(() => ({ mustNotContain: 'cam' })))
  })

  await test.step('two are switched off, moved and removed', async () => {
    await rows.nth(2).click()
    await grid.press('Shift+ArrowDown')
    await grid.press('Space')
    await expect(button(page, 'Off 2')).toBeVisible()
    await grid.press('t')
    await expect.poll(order).toBe('Reef Salt Amber Fern Moss')
    await grid.press('Delete')
    await button(page.getByRole('dialog', { name: 'Remove 2 rules?' }), 'Remove').click()
    await expect(rows).toHaveText([/Amber/, /Fern/, /Moss/])
  })

  await test.step('the removal is undone from its message, and by key', async () => {
    await button(page, 'Undo').click()
    await expect(rows).toHaveText([/Reef/, /Salt/, /Amber/, /Fern/, /Moss/])
    await call('rules.remove', { ids: [(await saved())[0].id] })
    await expect(page.getByText('Removed the rule Reef')).toBeVisible()
    await expect(rows).toHaveCount(4)
    await grid.press('ControlOrMeta+z')
    await expect(rows).toHaveCount(5)
  })

  await test.step('the palette goes to a feed and to a rule', async () => {
    for (const [typed, view] of [
      ['harbor', /RSS/],
      ['moss', /Rules/],
    ] as const) {
      await page.keyboard.press('ControlOrMeta+k')
      await page.keyboard.type(typed)
      await page.keyboard.press('Enter')
      await expect(page.locator('[aria-current=page]')).toHaveText(view)
    }
    await expect(grid.getByRole('row', { selected: true })).toHaveText([/Moss/])
  })
})
