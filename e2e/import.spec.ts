import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fakeMagnet, rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { writeQbittorrentProfile } from './support/qbittorrent-profile'
import { answerChooser, button, callerOf, chooseFromMenuBar, rowsOf } from './support/window'

const LINUX = {
  conf: '.config/qBittorrent/qBittorrent.conf',
  config: '.config/qBittorrent',
  data: '.local/share/qBittorrent',
}

test('the first run finds qBittorrent, reports, and keeps the engine off until asked', async ({
  site,
  profile,
  launch,
}) => {
  site.serve('/tides', rss('Tides', [{ title: 'Fen S01E01', guid: '1', torrent: fakeMagnet(1) }]))
  await writeQbittorrentProfile(
    profile.dir,
    {
      conf: '[Network]\nProxy\\Type=SOCKS4\nProxy\\OnlyForTorrents=true',
      url: site.url('/tides'),
      rules: { Fen: { mustContain: 'fen', mustNotContain: 'cam rip' } },
      articles: [{ id: '1', title: 'Fen S01E01', torrentURL: fakeMagnet(1), isRead: true }],
    },
    LINUX,
  )
  const { page } = await launch()
  const dialog = page.getByRole('dialog')
  await button(page, 'Bring over your qBittorrent feeds and rules…').click()
  await expect(dialog.getByRole('region', { name: 'Before you download' })).toContainText('SOCKS4')
  await expect(dialog.getByRole('region', { name: 'What differs in Weir' })).toContainText('cam & rip')
  expect(await callerOf(page)('feeds.list', {})).toEqual([])
  await button(dialog, 'Import').click()
  await rowsOf(page, 'Articles').click()
  await expect(page.getByText('Already downloaded or read in qBittorrent')).toBeVisible()

  await page.keyboard.press('ControlOrMeta+1')
  await button(page, 'Go without a VPN…').click()
  await button(page, 'Switch it on').click()
  await expect(button(page, 'Go without a VPN…')).toBeHidden()
})

test('a chosen profile and OPML come in, and feeds and rules go out', async ({ site, profile, launch }) => {
  const inProfile = (name: string) => join(profile.dir, name)
  await writeQbittorrentProfile(inProfile('old'), { url: site.url('/tides'), rules: { Fen: { mustContain: 'fen' } } })
  await writeFile(
    inProfile('in.opml'),
    `<opml><body><outline text="Moor" xmlUrl="${site.url('/moor')}"/></body></opml>`,
  )
  const weir = await launch()
  const { page, app } = weir
  const dialog = page.getByRole('dialog')

  await chooseFromMenuBar(weir, 'File', 'Import…')
  await answerChooser(weir, profile.downloadDir)
  await button(dialog, 'Choose a folder').click()
  await expect(dialog.getByRole('alert')).toContainText('holds no qBittorrent profile')
  await answerChooser(weir, inProfile('old'))
  await button(dialog, 'Choose a folder').click()
  await button(dialog, 'Import').click()
  await expect(dialog).toBeHidden()

  await chooseFromMenuBar(weir, 'File', 'Import…')
  await dialog.getByLabel('What', { exact: true }).selectOption({ label: 'Feeds (OPML)' })
  await answerChooser(weir, inProfile('in.opml'))
  await button(dialog, 'Choose a file').click()
  await button(dialog, 'Import').click()
  await expect(page.getByRole('listbox', { name: 'Feeds', exact: true })).toContainText('Moor')

  for (const [label, name, content] of [
    ['Export Feeds (OPML)…', 'out.opml', /Tides.*Moor/s],
    ['Export Rules…', 'out.json', /"mustContain": "fen"/],
  ] as const) {
    await app.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath })
    }, inProfile(name))
    await chooseFromMenuBar(weir, 'File', label)
    await expect.poll(() => readFile(inProfile(name), 'utf8').catch(String)).toMatch(content)
  }
})
