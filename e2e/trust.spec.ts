import { expect, test } from './support/fixtures'
import { articles, button, callerOf, rowsOf, subscribe, watchShell } from './support/window'

test('markup from a feed stays text in every view', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  const markup = `<img src="${site.url('/pixel')}"><b>loud</b>`
  const escaped = markup.replaceAll('<', '&lt;')
  const [item] = articles(['Amber'])
  const description = `<script>document.title = 'ran'</script>${markup} ${escaped}`
  const feed = await subscribe(page, site, 'Shows', [
    { ...item, title: `Amber ${escaped}`, description, link: 'javascript:void 0' },
  ])
  await call('feeds.edit', { id: feed.id, changes: { name: markup } })
  await call('rules.add', { rule: { name: markup, mustContain: 'amber' } })
  await call('rules.run', {})
  async function expectText(selector: string) {
    await expect(page.locator(selector).last()).toContainText('<b>loud</b>')
    await expect(page.locator('#root').locator('img, b, script, a')).toHaveCount(0)
  }

  await rowsOf(page, 'Articles').click()
  for (const selector of ['.feeds', '.rows .title', '.reader h2', '.reader .text', '.fate', 'footer'])
    await expectText(selector)
  for (const [key, selector] of [
    ['w', 'dialog .fate'],
    ['ControlOrMeta+Shift+N', 'dialog .verdicts'],
  ] as const) {
    await page.keyboard.press(key)
    await expectText(selector)
    await page.keyboard.press('Escape')
    await expect(page.getByRole('dialog')).toHaveCount(0)
  }
  for (const key of '124,') {
    await page.keyboard.press(`ControlOrMeta+${key}`)
    await expectText('.view:not([hidden])')
  }
  await expect(page).toHaveTitle('Weir')
  expect(site.requests.map(({ path }) => path)).toEqual(['/Shows'])
})

test('the page is sandboxed, loads nothing and goes nowhere', async ({ site, launch }) => {
  const weir = await launch()
  const { page, app, errors } = weir
  const opened = await watchShell(weir)
  const url = site.url('/outside')

  expect(await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window))).toEqual([])
  const frame = await app.browserWindow(page)
  // biome-ignore lint/suspicious/noExplicitAny: Electron has this method but does not declare it.
  const preferences = await frame.evaluate(({ webContents }) => (webContents as any).getLastWebPreferences())
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })

  await expect(callerOf(page)('desktop.openLink', { url: 'file:///nothing' })).rejects.toThrow('Only http and https')
  expect(await opened()).toEqual([])
  await expect(button(page, 'Add your first feed…')).toBeVisible()

  const outcome = await page.evaluate(async (url) => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }))
    const fetched = await fetch(url).then(Boolean, () => false)
    return { fetched, title: document.title, popup: open(url) }
  }, url)
  expect(outcome).toEqual({ fetched: false, title: 'Weir', popup: null })

  const navigation = await frame.evaluateHandle(({ webContents }) => ({
    refused: new Promise((seen) => webContents.once('will-navigate', (event) => seen(event.defaultPrevented))),
  }))
  await page.evaluate((url) => location.assign(url), url)
  expect(await navigation.evaluate(({ refused }) => refused)).toBe(true)
  expect(site.requests).toEqual([])
  expect([...errors].join()).toContain('Content Security Policy')
  errors.clear()
})
