import { join } from 'node:path'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { articles, button, callerOf, rowsOf, subscribe } from './support/window'

const TITLES = [
  'Amber.Harbor.S01E03.1080p.WEB-GULL',
  'Amber.Harbor.1x02.1080p.WEB-GULL',
  'Amber.Harbor.S01E02.720p.WEB-GULL',
  'Amber Harbor Season 1 Episode 1 1080p German',
  `Quiet Reef ${'a'.repeat(60)}!`,
]

test('the dialog shows what a draft would take, and downloads nothing', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  await call('settings.set', { changes: { autoDownload: true } })
  const feed = await subscribe(page, site, 'Shows', articles(TITLES))
  await subscribe(page, site, 'Archive', articles(['Amber.Harbor.S01E09.1080p.OLD'], 20_000))
  await rowsOf(page, 'Articles').first().click()
  await page.keyboard.press('d')
  await expect(page.getByRole('article')).toContainText('Added by you')
  await rowsOf(page, 'Articles').first().click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Create Rule from Title…' }).click()

  const dialog = page.getByRole('dialog', { name: 'New rule' })
  const field = (label: string) => dialog.getByLabel(label, { exact: true })
  const matches = dialog.getByRole('list', { name: 'Matches' }).getByRole('listitem')
  const save = button(dialog, 'Save')

  await test.step('words', async () => {
    await expect(field('Must contain')).toHaveValue('Amber Harbor')
    await expect(matches).toHaveCount(5)
    await expect(matches.first()).toContainText(/S01E03.*Already added/)
    await page.keyboard.type(' 1080P')
    await expect(matches).toHaveCount(4)
    await expect(matches.first().locator('mark')).toHaveText(['Amber', 'Harbor', '1080p'])
    await expect(field('Must contain')).toHaveAccessibleDescription(/Amber.*Harbor.*1080P/i)
    await expect(dialog.getByRole('list', { name: 'Near misses' })).toContainText(/S01E02\.720p.*1080p/i)
    await field('Must not contain').fill('german')
    await expect(matches).toHaveText([/S01E03/, /1x02/, /S01E09/])
    await field('Must not contain').clear()
    await field('Must contain').fill('720p | reef')
    await expect(matches).toHaveText([/720p/, /Reef/])
  })

  await test.step('age, feeds and episodes', async () => {
    await field('Must contain').fill('amber')
    await field('Ignore older than').fill('7')
    await expect(matches).toHaveCount(4)
    await field('Ignore older than').fill('0')
    await dialog.getByText('Feeds: every feed').click()
    await field('Archive').check()
    await expect(matches).toHaveText([/S01E09/])
    await field('Archive').uncheck()
    await field('Episode filter').fill('1x1-2;')
    await expect(matches).toHaveText([/1x02/, /S01E02/, /Episode 1/])
    await expect(button(dialog, 'Save and add 2')).toBeVisible()
    await field('Smart episode filter').uncheck()
    await expect(button(dialog, 'Save and add 3')).toBeVisible()
  })

  await test.step('what does not read is said, and holds Save back', async () => {
    await field('Episode filter').fill('season one')
    await expect(dialog.getByRole('alert')).toContainText(/episode filter/i)
    await expect(save).toBeDisabled()
    await page.keyboard.press('Enter')
    await field('Episode filter').clear()
    await field('Regular expressions').check()
    await field('Must contain').fill('(amber')
    await expect(dialog.getByRole('alert')).toContainText(/must contain/i)
    await expect(save).toBeDisabled()
    await field('Must contain').fill('(a+)+$')
    await page.keyboard.press('Enter')
    await expect(dialog.getByRole('alert')).toContainText(/too (long|slow)/)
    await expect(save).toBeDisabled()
    await field('Must contain').fill('s\\d+e0[23]')
    await expect(matches.locator('mark')).toHaveText(['S01E03', 'S01E02'])
    await expect(save).toBeEnabled()
  })

  await test.step('a new article joins the matches, and is not taken', async () => {
    site.serve('/Shows', rss('Shows', articles([...TITLES, 'Salt.S04E02'])))
    await call('feeds.refresh', { id: feed.id })
    await expect(matches).toHaveCount(3)
    await button(dialog, 'Cancel').click()
    expect(await call('rules.list', {})).toEqual([])
    expect((await call('history.page', {})).total).toBe(1)
  })
})

test('a saved rule places its matches, remembers them and says why', async ({ site, profile, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  await call('settings.set', { changes: { categories: [{ name: 'TV', folder: join(profile.dir, 'TV') }] } })
  const feed = await subscribe(page, site, 'Shows', articles(TITLES))
  const dialog = page.getByRole('dialog', { name: /^(New|Edit) rule$/ })
  const field = (label: string) => dialog.getByLabel(label, { exact: true })
  const transfers = () => call('transfers.list', {})

  await test.step('one that takes everything asks first', async () => {
    await page.keyboard.press('ControlOrMeta+Shift+N')
    await button(dialog, 'Save').click()
    await button(page.getByRole('dialog', { name: 'Take everything?' }), 'Cancel').click()
    await expect(button(dialog, 'Save')).toBeFocused()
    expect(await call('rules.list', {})).toEqual([])
  })

  await test.step('Save and add takes the backlog to the category’s folder', async () => {
    await field('Name').fill('Harbor')
    await field('Must contain').fill('amber')
    await field('Smart episode filter').check()
    await dialog.getByText('Feeds: every feed').click()
    await field('Shows').check()
    await field('Start').selectOption('Paused')
    await field('Category').selectOption('TV')
    await button(dialog, 'Save and add 3').click()
    const placed = { state: 'paused', rule: 'Harbor', savePath: join(profile.dir, 'TV') }
    await expect.poll(transfers).toMatchObject([placed, placed, placed])
    await expect(page.getByRole('option', { name: 'Shows 2' })).toBeVisible()
    await expect(page.getByText('Auto-download is off')).toBeVisible()
  })

  await test.step('Why? gives the rule’s reason', async () => {
    await rowsOf(page, 'Articles').last().click()
    await page.keyboard.press('w')
    await expect(page.getByRole('dialog', { name: 'Why?' }).getByRole('listitem')).toHaveText([/^Harbor.*amber/])
    await page.keyboard.press('Escape')
  })

  await test.step('a forgotten episode is taken again, to the rule’s own folder', async () => {
    await button(page, 'Rules').click()
    await page.keyboard.press('Enter')
    await button(dialog, '3 remembered…').click()
    const remembered = page.getByRole('dialog', { name: 'Remembered episodes' })
    await remembered.getByRole('button', { name: /^Forget.*1x02/ }).click()
    await expect(remembered.getByRole('listitem')).toHaveCount(2)
    await button(remembered, 'Close').click()
    await field('Save to').fill(join(profile.dir, 'Own'))
    await field('Start').selectOption('Started')
    await button(dialog, 'Save').click()
    await button(page, 'Run rules now').click()
    await expect
      .poll(async () => (await transfers())[3])
      .toMatchObject({ state: expect.not.stringMatching('paused'), savePath: join(profile.dir, 'Own') })
  })

  await test.step('one that lost its feeds is switched off, and widens only when told to', async () => {
    await call('feeds.remove', { id: feed.id })
    const rule = page.getByRole('row', { name: /Harbor/ })
    await expect(rule).toContainText('Problem')
    await expect(rule).toContainText(/feed.*removed|removed.*feed|no feed/i)
    await rule.dblclick()
    await field('Enabled').check()
    await button(dialog, 'Save').click()
    await button(page, 'Read every feed').click()
    await expect(rule.getByText('On', { exact: true })).toBeVisible()
    expect(await call('rules.list', {})).toMatchObject([{ feeds: 'all' }])
  })
})
