import type { Page } from '@playwright/test'
import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { serveIndexer } from './support/indexer'
import { articles, button, callerOf, rowsOf, subscribe } from './support/window'

const amber = (number: number, rest = '1080p.WEB-GULL') => `Amber.Harbor.S02E0${number}.${rest}`
const cell = (page: Page, name: RegExp) => page.getByRole('gridcell', { name })
const tab = (page: Page) => page.getByRole('navigation').getByRole('button', { name: /^Shows/ })
const pane = (page: Page) => page.getByRole('region', { name: 'the episode' })
const taken = async (page: Page) => (await callerOf(page)('transfers.list', {})).map(({ name }) => name).sort()

async function followFromStart(page: Page, name: string) {
  const call = callerOf(page)
  const { rule } = await call('shows.draft', { from: { name } })
  const from = { season: name === 'Amber Harbor' ? 2 : 1, number: 1 }
  return call('shows.follow', { rule: { ...rule, follow: { ...rule.follow, from } } })
}

test('L and Enter follow an episode’s show, and Settings edits it in the same form', async ({ site, launch }) => {
  const { page } = await launch()
  const titles = [
    amber(4),
    amber(4, '720p.HDTV-OTTER'),
    amber(3),
    amber(2),
    'Amber.Harbor.Nights.S02E05.1080p.WEB-GULL',
  ]
  await subscribe(page, site, 'TV', articles([...titles, 'otterlinux-desktop.iso']))
  const dialog = page.getByRole('dialog')
  const field = (label: string) => dialog.getByLabel(label, { exact: true })

  await rowsOf(page, 'Articles').last().click()
  await page.keyboard.press('l')
  await expect(page.getByRole('alert')).toContainText('nothing to follow')
  await expect(button(page, 'Follow…')).toHaveCount(0)

  await rowsOf(page, 'Articles').nth(2).click()
  await expect(button(page, 'Follow…')).toBeVisible()
  await page.keyboard.press('l')
  await expect(field('Show')).toHaveValue('Amber Harbor')
  await expect(field('Preferred group')).toHaveValue('GULL')
  await expect(field('Must contain')).toBeHidden()
  await expect(dialog.getByRole('status')).toContainText('would add 2 now')
  await page.keyboard.press('Enter')
  await expect.poll(() => taken(page)).toEqual([amber(3), amber(4)])
  await expect(page.getByRole('grid', { name: 'Articles' })).toBeFocused()

  await button(page, 'Rules').click()
  await page.keyboard.press('Enter')
  await field('Episodes').selectOption('From another episode…')
  await field('First episode').fill('the second')
  await expect(dialog.getByRole('alert')).toContainText('“First episode” needs an episode')
  await field('First episode').fill('2x2')
  await field('Wait for the best up to').fill('soon')
  await expect(dialog.getByRole('alert')).toContainText('needs a number of hours')
  await expect(button(dialog, 'Save')).toBeDisabled()
  await field('Wait for the best up to').fill('2')
  await field('720p').check()
  await field('Upgrade until').selectOption('1080p')
  await field('Specials and OVAs too').check()
  await button(dialog, 'Save and add 1').click()
  await expect.poll(() => taken(page)).toEqual([amber(2), amber(3), amber(4)])
  expect(await callerOf(page)('rules.list', {})).toMatchObject([
    { waitHours: 2, follow: { resolutions: [1080, 720], upgradeUntil: 1080, withSpecials: true } },
  ])
})

test('a search result can be followed', async ({ site, launch }) => {
  const { page } = await launch()
  const indexer = serveIndexer(site, articles(['Quiet.Reef.S01E01.1080p', amber(1)]), { pageSize: 1 })
  await callerOf(page)('feeds.add', { feed: { url: indexer.url } })
  await page.getByLabel('Filter articles').fill('amber')
  await page.keyboard.press('Enter')
  await rowsOf(page, 'Articles')
    .filter({ hasText: amber(1) })
    .click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Follow This Show…' }).click()
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('would add 1 now')
  await button(page, 'Follow').click()
  await expect.poll(() => taken(page)).toEqual([amber(1)])
})

test('the Shows tab is worked by keyboard alone', async ({ site, launch }) => {
  const { page } = await launch()
  const press = (key: string) => page.keyboard.press(key)
  const listed = [amber(5), amber(4, '720p.HDTV-OTTER'), amber(1), 'Quiet.Reef.S01E01.1080p.WEB-MOSS']
  const indexer = serveIndexer(site, articles(listed))
  await callerOf(page)('feeds.add', { feed: { url: indexer.url } })
  const grid = page.getByRole('grid', { name: 'Shows' })

  await test.step('the empty tab follows a show by name', async () => {
    await press('ControlOrMeta+5')
    await expect(button(page, 'Follow a show…')).toBeFocused()
    await press('Enter')
    await page.keyboard.type('quiet reef')
    await press('Enter')
    await expect(page.getByRole('dialog', { name: 'Follow Quiet Reef' })).toBeVisible()
    await press('Enter')
    await expect(cell(page, /^Quiet Reef, season 1, episode 1: downloading/)).toBeVisible()
    await expect(grid).toBeFocused()
  })

  await test.step('a show with a gap needs the user, and opens on the gap', async () => {
    await press('ControlOrMeta+2')
    await followFromStart(page, 'Amber Harbor')
    await expect(tab(page)).toHaveText('Shows 1')
    await press('ControlOrMeta+5')
    await expect(rowsOf(page, 'Shows')).toHaveText([/Amber Harbor.*3 episodes are missing/, /Quiet Reef/])
    await press('ArrowUp')
    await expect(pane(page)).toContainText(/episode 4.*Missing.*720p, and you follow this show in 1080p/)
  })

  await test.step('Take this', async () => {
    await press('Enter')
    await expect(page.getByRole('button', { name: /^Take this.*OTTER/ })).toBeFocused()
    await press('Enter')
    await expect(cell(page, /episode 4: downloading/)).toBeVisible()
    await expect(grid).toBeFocused()
  })

  await test.step('I have it, Skip it, and taking the mark back', async () => {
    await press('ArrowLeft')
    await press('x')
    await expect(cell(page, /episode 3: skipped/)).toBeVisible()
    await expect(button(page, 'Take the mark back')).toBeVisible()
    await press('u')
    await expect(cell(page, /episode 3: missing/)).toBeVisible()
    await press('Shift+F10')
    await page.getByRole('menuitem', { name: 'I Have It' }).press('Enter')
    await expect(cell(page, /episode 3: had/)).toBeVisible()
  })

  await test.step('a search fills the gap, and Try another takes the next release', async () => {
    indexer.items.push(...articles([amber(2), amber(2, '1080p.WEB-MOSS')], 50))
    await press('ArrowLeft')
    await press('s')
    await expect(cell(page, /episode 2: downloading/)).toBeVisible({ timeout: 20_000 })
    await expect(tab(page)).toHaveText('Shows')
    await press('t')
    await press('Enter')
    await expect
      .poll(() => taken(page), { timeout: 20_000 })
      .toEqual(expect.arrayContaining([amber(2), amber(2, '1080p.WEB-MOSS')]))
    await press('ControlOrMeta+2')
    const replaced = rowsOf(page, 'History').filter({ hasText: 'S02E02' })
    await expect(replaced.getByRole('img', { name: 'Replaced' })).toBeVisible()
    await press('ControlOrMeta+5')
  })

  await test.step('the filters, and Unfollow', async () => {
    await button(page, 'Needs you 0').press('Enter')
    await expect(page.getByText('Nothing needs you')).toBeVisible()
    await button(page, 'All 2').press('Enter')
    await press('ControlOrMeta+f')
    await page.keyboard.type('REEF')
    await expect(rowsOf(page, 'Shows')).toHaveText([/Quiet Reef/])
    await press('ArrowDown')
    await press('Delete')
    await press('Enter')
    await expect(button(page, 'All 1')).toBeVisible()
  })
})

test('a question is answered, and names and numberings are edited', async ({ site, launch }) => {
  const { page } = await launch()
  const titles = ['Low.Tide.UK.S01E02', 'Low.Tide.S01E01', 'Ebb.S01E03'].map((title) => `${title}.1080p.WEB-GULL`)
  await subscribe(page, site, 'TV', articles(titles.slice(1), 1))
  await followFromStart(page, 'Low Tide')
  await callerOf(page)('settings.set', { changes: { autoDownload: true } })
  site.serve('/TV', rss('TV', articles(titles)))
  await callerOf(page)('feeds.refresh', {})
  await page.keyboard.press('ControlOrMeta+5')
  await expect(page.getByText('Is “Low Tide UK” the same show as “Low Tide”?')).toBeVisible()
  await page.keyboard.press('y')
  await expect(cell(page, /episode 2: downloading/)).toBeVisible()

  await page.keyboard.press('a')
  const names = page.getByRole('list', { name: 'Names' }).getByRole('listitem')
  await page.keyboard.type('Ebb')
  await page.keyboard.press('Enter')
  await expect(names).toHaveText([/Low Tide/, /Low Tide UK/, /Ebb/])
  await button(page, 'Split off Low Tide UK').click()
  await expect(names).toHaveText([/Low Tide/, /Ebb/])
  await page.getByLabel('Titles that say').fill('17')
  await page.getByLabel('Mean episode').fill('5')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('such as 2x5')
  await page.getByLabel('Mean episode').fill('2x5')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('list', { name: 'Numberings' })).toContainText('Episode 13 is season 2, episode 1')
  await button(page, 'Unlink season 2').click()
  await expect(page.getByRole('list', { name: 'Numberings' })).toHaveCount(0)
})

test('only the shows and episodes in view are drawn, and the keys reach the rest', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  await subscribe(page, site, 'TV', articles(['[Kelp] A Long Voyage - 1200 (1080p)']))
  await followFromStart(page, 'A Long Voyage')
  for (let number = 1; number <= 60; number++)
    await call('rules.add', { rule: { name: `Show ${number}`, show: `Show ${number}`, follow: {} } })
  await page.keyboard.press('ControlOrMeta+5')
  await expect(pane(page)).toContainText('episode 1199')
  expect(await rowsOf(page, 'Shows').count()).toBeLessThan(25)
  expect(await cell(page, /episode/).count()).toBeLessThan(25)
  await expect(async () => {
    await page.keyboard.press('ControlOrMeta+ArrowLeft')
    await expect(cell(page, /episode 1: missing/)).toBeVisible({ timeout: 500 })
  }).toPass()
  await page.keyboard.press('End')
  await expect(rowsOf(page, 'Shows').filter({ hasText: 'Show 60' })).toBeInViewport()
})

test('Create Rule from Title offers the chosen release of that film or show alone', async ({ site, launch }) => {
  const { page } = await launch()
  const films = ['Salt.Road.2029.720p.WEB-OTTER', 'Salt.Road.2029.1080p.BluRay-MOSS', 'Salt.Road.2029.CAM.x264-EEL']
  const shows = ['From.S03E02.1080p.WEB-GULL', 'Far.From.Shore.S01E01.1080p.WEB-GULL']
  await subscribe(page, site, 'TV', articles([...films, ...shows]))
  const dialog = page.getByRole('dialog')
  const matches = dialog.getByRole('list', { name: 'Matches' }).getByRole('listitem')
  const show = dialog.getByLabel('Only this show or film')

  await rowsOf(page, 'Articles').nth(3).click()
  await button(page, 'Create Rule from Title…').click()
  await expect(matches).toHaveText([/^From/])
  await page.keyboard.type(' (1080p|720p)')
  await expect(show).toHaveValue('From')
  await button(dialog, 'Clear the show').click()
  await expect(matches).toHaveCount(2)
  await show.fill('From')
  await dialog.getByLabel('Must contain').fill('From | Salt')
  await expect(show).toHaveValue('')
  await button(dialog, 'Cancel').click()

  await rowsOf(page, 'Articles').first().click()
  await expect(page.getByRole('article')).toContainText(films[0] ?? '')
  await button(page, 'Create Rule from Title…').click()
  await expect(dialog.getByLabel('Smart episode filter')).toBeChecked()
  await button(dialog, 'Save and add 1').click()
  await expect.poll(() => taken(page)).toEqual([films[0]])
})

test('Save offers to start the wait for a better release', async ({ site, launch }) => {
  const { page } = await launch()
  await subscribe(
    page,
    site,
    'TV',
    articles([amber(1)]).map((item) => ({ ...item, date: new Date() })),
  )
  await page.keyboard.press('ControlOrMeta+Shift+N')
  await page.getByLabel('Must contain').fill('amber')
  await page.getByText('Size, seeders, preferred quality').click()
  await page.getByLabel('Prefer', { exact: true }).fill('2160p\n1080p')
  await page.getByLabel('Wait for the best up to').fill('6')
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('hold 1 for later')
  await button(page, 'Save and start the wait').click()
  await expect(rowsOf(page, 'Articles').getByRole('img', { name: 'Waiting' })).toBeVisible()
})

test('Why? leads with the answer, and offers the remedy', async ({ site, launch }) => {
  const { page } = await launch()
  const call = callerOf(page)
  const feed = await subscribe(page, site, 'TV', articles([amber(1)]))
  for (const name of ['reef', 'cedar']) await call('rules.add', { rule: { name, mustContain: name } })
  await call('rules.add', { rule: { name: 'Harbor', mustContain: 'amber', enabled: false } })
  const why = page.getByRole('dialog', { name: 'Why?' })
  const answer = why.getByRole('region', { name: 'The answer' })

  await rowsOf(page, 'Articles').first().click()
  await page.keyboard.press('w')
  await expect(answer).toContainText(/switched off.*Harbor/)
  await expect(why.getByRole('listitem')).toHaveCount(0)
  await button(why, 'Switch the rule on').click()
  await button(why, 'Turn auto-download on').click()
  await expect(answer).toContainText('arrived before the rule was watching')
  await button(why, 'Download').click()
  await expect(answer).toContainText('Added by you')
  await why.getByText('2 rules ask for something else').click()
  await expect(why.getByRole('listitem')).toContainText([/reef/, /cedar/])
  await button(why, 'Show transfer').click()
  await expect(why).toHaveCount(0)
  await page.keyboard.press('ControlOrMeta+3')

  await followFromStart(page, 'Low Tide')
  site.serve('/TV', rss('TV', articles(['Low.Tide.UK.S01E01.1080p.WEB-GULL'], 5)))
  await call('feeds.refresh', { id: feed.id })
  await rowsOf(page, 'Articles').filter({ hasText: 'Low.Tide' }).click()
  await page.keyboard.press('w')
  await expect(answer).toContainText('Waiting for you to say')
  await button(why, 'Yes, it is').click()
  await expect(answer).toContainText('Added by rule')
})

test('removing unfinished episodes asks once what becomes of them', async ({ site, launch }) => {
  const { page } = await launch()
  const others = [amber(1, '1080p.WEB-MOSS'), amber(2, '1080p.WEB-MOSS')]
  await subscribe(page, site, 'TV', articles([...others, amber(1), amber(2)]))
  const { id } = await followFromStart(page, 'Amber Harbor')
  const states = async () => (await callerOf(page)('shows.get', { id })).episodes.map(({ state }) => state)
  const first = await taken(page)
  await page.keyboard.press('ControlOrMeta+1')
  await rowsOf(page, 'Transfers').first().click()
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.press('Delete')
  await button(page, 'Remove, keep files').click()
  await button(page.getByRole('dialog', { name: 'Try another release of 2 episodes?' }), 'Try another').click()
  await expect
    .poll(async () => [...first, ...(await taken(page))].sort())
    .toEqual([...others, amber(1), amber(2)].sort())

  for (const [episode, choice] of [
    ['E01', 'Skip the episode'],
    ['E02', 'Cancel'],
  ] as const) {
    await rowsOf(page, 'Transfers').filter({ hasText: episode }).click()
    await page.keyboard.press('Delete')
    await button(page, 'Remove, keep files').click()
    await button(page.getByRole('dialog', { name: /^Try another release of Amber Harbor/ }), choice).click()
  }
  await expect.poll(states).toEqual(['skipped', 'missing'])
})

test('Create Rule from Title matches its show in any spelling', async ({ site, launch }) => {
  const { page } = await launch()
  const spellings = [
    ["Grey's Harbor S01E02 1080p", 'Greys.Harbor.S01E01.1080p'],
    ['Law & Harbor S01E02 1080p', 'Law.and.Harbor.S01E01.1080p'],
    ['S.W.I.M.2017.S07E02.1080p', 'SWIM.2017.S07E01.1080p'],
  ] as const
  await subscribe(page, site, 'TV', articles([...spellings.flat(), 'Swim.With.Me.S01E01.1080p']))
  for (const titles of spellings) {
    await rowsOf(page, 'Articles').filter({ hasText: titles[0] }).click()
    await button(page, 'Create Rule from Title…').click()
    await expect(page.getByRole('list', { name: 'Matches' }).getByRole('listitem')).toContainText([...titles])
    await expect(page.getByRole('dialog').getByRole('status')).toContainText('2 matches')
    await button(page, 'Cancel').click()
  }
})
