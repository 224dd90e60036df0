import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { commandIds, commands } from '../shared/api/commands'
import { fakeMagnet } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { articles, button, callerOf, chooseFromMenuBar, rowsOf, subscribe } from './support/window'

test('keys, the menu bar, the right-click menu and the palette run the same commands', async ({ site, launch }) => {
  const weir = await launch()
  const { page, app } = weir
  await subscribe(page, site, 'Shows', articles(['Amber Harbor S01E02', 'Quiet Reef S01E01', 'Salt S01E01']))
  const current = page.locator('[aria-current=page]')
  const grid = page.getByRole('grid', { name: 'Articles' })
  const isEnabled = (id: string) =>
    app.evaluate(({ Menu }, id) => Menu.getApplicationMenu()?.getMenuItemById(id)?.enabled, id)

  for (const [keys, view] of [
    ['Escape', 'Transfers'],
    ['ControlOrMeta+r', 'RSS'],
    ['ControlOrMeta+2', 'History'],
    ['ControlOrMeta+3', 'RSS'],
    ['ControlOrMeta+4', 'Event Log'],
    ['ControlOrMeta+5', 'Shows'],
    ['ControlOrMeta+1', 'Transfers'],
  ] as const) {
    await page.keyboard.press(keys)
    await expect(current).toContainText(view)
  }
  await expect(grid).toBeHidden()
  await chooseFromMenuBar(weir, 'View', 'RSS Feeds…')
  await expect(grid).toBeFocused()

  await test.step('the menu bar greys out what cannot be done', async () => {
    expect(await isEnabled('download')).toBe(false)
    await page.keyboard.press('End')
    await expect.poll(() => isEnabled('download')).toBe(true)
  })

  await test.step('the right-click menu opens from the keyboard and gives focus back', async () => {
    await page.keyboard.press('Shift+F10')
    await page.keyboard.press('ArrowDown')
    await expect(page.getByRole('menuitem', { name: 'Download' })).toBeFocused()
    await page.keyboard.press('Escape')
    await expect(grid).toBeFocused()
  })

  await test.step('Run RSS Rules Now takes unread articles, with the switch off', async () => {
    await callerOf(page)('rules.add', { rule: { name: 'First', mustContain: 'amber|salt' } })
    await chooseFromMenuBar(weir, 'File', 'Run RSS Rules Now')
    await expect(page.getByText('The rules added 1 torrent')).toBeVisible()
    await callerOf(page)('rules.add', { rule: { name: 'Second', mustContain: 'reef' } })
    await page.keyboard.press('ControlOrMeta+Shift+P')
    await page.keyboard.type('rules now')
    await expect(page.getByRole('dialog').getByRole('option')).toHaveText([/Run RSS Rules Now/])
    await page.keyboard.press('Enter')
    await expect(page.getByRole('contentinfo')).toContainText('Rule ‘Second’ added Quiet Reef S01E01 from feed Shows')
    await expect(rowsOf(page, 'Articles').getByRole('img', { name: /^Added/ })).toHaveCount(2)
    await expect(grid).toBeFocused()
  })

  await test.step('the shortcuts sheet lists every command that has a key', async () => {
    await page.keyboard.press('?')
    const withKeys = commandIds.filter((id) => commands[id].keys).map((id) => commands[id].label)
    await expect(page.getByRole('term')).toContainText(withKeys)
    await expect.poll(() => isEnabled('download')).toBe(false)
    await button(page, 'Close').click()
    await expect(grid).toBeFocused()
  })

  await test.step('a text field has a right-click menu', async () => {
    const shown = await app.evaluateHandle(({ Menu }) => {
      const roles: unknown[] = []
      Menu.prototype.popup = function () {
        roles.push(...this.items.map(({ role }) => role))
      }
      return roles
    })
    await page.getByLabel('Filter articles').click({ button: 'right' })
    await expect.poll(() => shown.jsonValue()).toContain('paste')
  })
})

// Playwright's keys go straight to the page. Only those from the window system also pass the menu bar.
if (process.platform === 'linux') {
  test('real key presses run each command once, and Ctrl+R reloads nothing', async ({ site, launch }) => {
    const { page, app } = await launch()
    await subscribe(page, site, 'Shows', articles(['Amber Harbor S01E02', 'Quiet Reef S01E01']))
    const window = await app.browserWindow(page)
    const id = String(await window.evaluate((target) => target.getNativeWindowHandle().readUInt32LE()))
    const xdotool = (...args: string[]) => promisify(execFile)('xdotool', args)
    const dialogs = page.locator('dialog')
    const unread = page.getByRole('option', { name: /^Shows/ })
    let loads = 0
    page.on('load', () => loads++)
    await expect(rowsOf(page, 'Articles')).toHaveCount(2)
    await xdotool('windowfocus', '--sync', id)

    await xdotool('key', 'Escape')
    await expect(page.getByText('No transfers')).toBeVisible()
    await xdotool('key', 'ctrl+r', 'Down')
    await expect(unread).toHaveText('Shows 1')
    await xdotool('key', 'm')
    await expect(unread).toHaveText('Shows 2')

    for (const key of ['n', 'Return', 'ctrl+u', 'ctrl+shift+n', 'ctrl+shift+p']) {
      await xdotool('key', key)
      await expect(dialogs).toHaveCount(1)
      await xdotool('key', 'Escape')
      await expect(dialogs).toHaveCount(0)
      await expect(page.getByRole('grid', { name: 'Articles' })).toBeFocused()
    }

    await xdotool('key', 'F5')
    await expect.poll(() => site.requests.map(({ status }) => status)).toEqual([200, 304])
    await xdotool('key', 'ctrl+c')
    await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toContain(fakeMagnet(0))
    await xdotool('key', 'ctrl+v')
    await expect(dialogs).toHaveText([/Add torrent.*Amber Harbor S01E02/])
    await xdotool('key', 'Escape')
    await expect(dialogs).toHaveCount(0)

    // The page leaves these to the text field, and the menu bar must too.
    await xdotool('key', 'ctrl+f', 'n', 'm', 'd', 'u', 'shift+m', 'question', 'Delete', 'Return')
    await expect(page.getByLabel('Filter articles')).toHaveValue('nmduM?')
    await xdotool('key', 'Escape')
    await expect(rowsOf(page, 'Articles')).toHaveCount(2)
    await expect(unread).toHaveText('Shows 2')
    await expect(page.getByLabel('Unread only')).not.toBeChecked()
    await expect(dialogs).toHaveCount(0)

    await page.getByRole('option', { name: /^Shows/ }).click()
    await rowsOf(page, 'Articles').first().click()
    await xdotool('key', 'Delete', 'Left', 'Return')
    await expect(page.getByRole('grid', { name: 'Articles' })).toBeFocused()
    await expect(dialogs).toHaveCount(0)
    expect(site.requests).toHaveLength(2)
    expect(loads).toBe(0)
  })
}
