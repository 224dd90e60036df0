import { mkdir, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { launchApp } from './support/app'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { makeProfile } from './support/profile'
import { answerChooser, articles, button, callerOf, rowsOf, subscribe } from './support/window'

const SWITCH = 'Download new articles’ torrents automatically'
const INTERVAL = 'Refresh every (minutes)'

test('rules are duplicated, reordered, switched, searched and removed', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  await subscribe(page, site, 'Shows', [])
  for (const name of ['Amber', 'Reef', 'Salt']) await call('rules.add', { rule: { name, mustContain: name } })
  const list = page.getByRole('grid', { name: 'Rules' })
  const rules = rowsOf(page, 'Rules')
  await page.keyboard.press('ControlOrMeta+,')
  await expect(rules).toHaveText([/^\dAmber/, /^\dReef/, /^\dSalt/])
  await expect(page.getByRole('listbox', { name: 'Settings' })).toBeFocused()

  await list.press('Alt+ArrowDown')
  await expect(rules).toHaveText([/^\dReef/, /^\dAmber/, /^\dSalt/])
  await rules.last().dragTo(rules.first())
  await expect(rules).toHaveText([/^\dSalt/, /^\dReef/, /^\dAmber/])
  await list.press('Space')
  await expect(rules.first()).toContainText('Off')

  await page.getByLabel(SWITCH).check()
  await expect(page.getByRole('contentinfo')).toContainText('Auto-download on')
  site.serve('/Shows', rss('Shows', articles(['Amber Reef Salt'])))
  await page.keyboard.press('Shift+F5')
  await expect(rules).toHaveText([/No match yet/, /· Amber Reef Salt/, /No match yet/])

  await page.getByLabel('Search rules').fill('amb')
  await expect(rules).toHaveText([/^\dAmber/])
  await button(page, 'Duplicate').click()
  await expect(rules).toHaveCount(2)
  await button(page, 'Edit…').click()
  await page.getByLabel('Name', { exact: true }).fill('Amber again')
  await page.keyboard.press('Enter')
  await expect(rules.last()).toContainText('Amber again')
  await rules.first().click()
  await button(page, 'Remove').click()
  await button(page.getByRole('dialog'), 'Remove').click()
  await expect(rules).toHaveText([/^\dAmber again/])
  await button(page, 'Add…').click()
  await expect(page.getByRole('dialog', { name: 'New rule' })).toBeVisible()
})

test('settings are checked, saved and followed', async ({ profile, launch }) => {
  const weir = await launch()
  const { page } = weir
  const settings = () => callerOf(page)('settings.get', {})
  const show = (name: string) => page.getByRole('listbox', { name: 'Settings' }).getByRole('option', { name }).click()
  await page.keyboard.press('ControlOrMeta+,')

  const interval = page.getByLabel(INTERVAL)
  await expect(interval).toHaveValue('30')
  for (const wrong of ['4', '1441', '']) {
    await interval.fill(wrong)
    await interval.press('Enter')
    await expect(interval).toHaveAccessibleDescription(/must be .* from 5 to 1440/)
  }
  await interval.press('Escape')
  await expect(interval).toHaveValue('30')
  await interval.fill('1440')
  await page.keyboard.press('ControlOrMeta+r')
  await expect.poll(settings).toMatchObject({ refreshMinutes: 1440 })

  await page.keyboard.press('ControlOrMeta+,')
  await show('Downloads')
  await answerChooser(weir, join(profile.dir, 'Elsewhere'))
  await button(page, 'Choose a folder').first().click()
  await page.getByLabel('Add torrents paused').check()
  await page.getByLabel('Category name').fill('Films')
  await page.getByLabel('Category folder').fill('~/Films')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('list', { name: 'Categories' })).toContainText('~/Films')
  await show('Network')
  await page.getByLabel('Upload limit').fill('50')
  await show('Appearance')
  await page.emulateMedia({ colorScheme: null })
  for (const [theme, colour] of [
    ['Light', 'rgb(255, 255, 255)'],
    ['Dark', 'rgb(23, 28, 31)'],
  ] as const) {
    await page.getByLabel('Theme').selectOption(theme)
    await expect(page.locator('html')).toHaveCSS('background-color', colour)
  }
  await weir.close()

  expect(await profile.json('config', 'get')).toMatchObject({
    downloadDir: join(profile.dir, 'Elsewhere'),
    addPaused: true,
    categories: [{ name: 'Films', folder: '~/Films' }],
    uploadLimit: 50,
    theme: 'dark',
  })
})

test('two running copies share their portable settings, and nothing private', async ({ site, profile, launch }) => {
  const shared = join(profile.dir, 'shared')
  await mkdir(shared)
  const otherProfile = await makeProfile()
  const [{ page }, other] = await Promise.all([launch(), launchApp(otherProfile)])
  try {
    await subscribe(page, site, 'SecretFeed', articles(['SecretTitle']))
    await callerOf(page)('rules.add', { rule: { name: 'SecretRule', mustContain: 'SecretWord' } })
    for (const copy of [page, other.page]) {
      await copy.keyboard.press('ControlOrMeta+,')
      await copy.getByRole('option', { name: 'Sync' }).click()
      await copy.getByLabel('Sync folder').fill(shared)
      await copy.getByRole('option', { name: 'RSS' }).click()
    }
    await page.getByLabel(INTERVAL).fill('45')
    await page.keyboard.press('Enter')
    await expect(other.page.getByLabel(INTERVAL)).toHaveValue('45')
    await other.page.getByLabel(SWITCH).check()
    await expect(page.getByLabel(SWITCH)).toBeChecked()

    await expect(other.page.getByText('No feeds yet')).toBeVisible()
    await expect(other.page.getByText('No rules yet')).toBeVisible()
    await expect.poll(() => readdir(shared)).toEqual(['weir-settings.json'])
    expect(await readFile(join(shared, 'weir-settings.json'), 'utf8')).not.toMatch(/Secret|[/\\]/)
    expect(await readdir(join(profile.configDir, 'rss'))).toEqual(
      expect.arrayContaining(['feeds.json', 'articles', 'rules.json']),
    )
  } finally {
    await other.close()
    await otherProfile.close()
  }
})

test('a number is read as it was meant, or the field asks', async ({ launch }) => {
  const { page } = await launch()
  const settings = () => callerOf(page)('settings.get', {})
  const type = async (label: string, text: string) => {
    await page.getByLabel(label).fill(text)
    await page.getByLabel(label).press('Enter')
  }
  await page.keyboard.press('ControlOrMeta+,')
  await type(INTERVAL, '1,440')
  await page.getByRole('listbox', { name: 'Settings' }).getByRole('option', { name: 'Network' }).click()
  await type('Upload limit', '1.000')
  await expect(page.getByLabel('Upload limit')).toHaveAccessibleDescription(/Type 1000 or 1$/)
  await type('Download limit', '1,000')
  await expect.poll(settings).toMatchObject({ refreshMinutes: 1440, downloadLimit: 1000, uploadLimit: 0 })
})
