import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'

async function importText(core, kind, text, dryRun = false) {
  const path = join(core.profile.dir, 'import')
  await writeFile(path, text)
  return core.call('imports.run', { kind, path, dryRun })
}

test('OPML brings feeds over once, and what they hold at first counts as seen', async () => {
  const core = await startCore()
  await core.addRule({})
  core.publish(['Old'])
  const opml = `<OPML><body><outline text="Folder"><outline TEXT="Salt & Rope" XMLURL="${core.site.url('/feed.xml')}"/></outline>
    <outline xmlUrl="file:///etc/hostname"/><outline text="Odd" xmlUrl="gopher://x"/></body></OPML>`

  expect(await importText(core, 'opml', opml, true)).toMatchObject({
    saved: false,
    feeds: ['Salt & Rope'],
    notes: { length: 2 },
  })
  expect(await core.call('feeds.list', {})).toEqual([])
  await importText(core, 'opml', opml)
  expect(await importText(core, 'opml', opml)).toMatchObject({ feeds: [], alreadyHere: ['Feed Salt & Rope'] })

  await core.refresh()
  await core.call('rules.run', {})
  await core.refresh(['New', 'Old'])
  expect(await core.added()).toEqual(['New'])
})

test('feeds and rules go to another Weir, and only the feeds’ export holds a passkey, which it says', async () => {
  const [from, to] = [await startCore(), await startCore()]
  const rule = await from.addRule({ name: 'Moss', mustContain: 'moss', smartFilter: true })
  const feed = await from.addFeed(['Moss.S01E01.720p'], '/feed.xml?passkey=sesame', { name: '<Tom & "Jo">' })
  await from.call('rules.edit', { id: rule.id, changes: { feeds: [feed.id] } })
  const [opml, rules] = await Promise.all(['opml', 'rules'].map((kind) => from.call('exports.run', { kind })))
  expect(opml.warning).toMatch(/passkeys/)
  expect(rules.text).not.toContain('sesame')

  await importText(to, 'opml', opml.text)
  await importText(to, 'rules', rules.text)
  const [copy] = await to.call('feeds.list', {})
  expect(copy).toMatchObject({ name: feed.name, url: feed.url })
  expect(await to.call('rules.list', {})).toMatchObject([
    { name: 'Moss', enabled: true, feeds: [copy.id], remembered: 1 },
  ])
})

test('a rule whose feeds are not here comes switched off, and never reads every feed', async () => {
  const core = await startCore()
  await importText(core, 'rules', JSON.stringify({ weirRules: [{ name: 'Lost', feeds: ['https://gone.test/rss'] }] }))
  expect(await core.call('rules.list', {})).toMatchObject([
    { enabled: false, feeds: [], problem: expect.stringMatching(/no feeds/) },
  ])
})

test.each([
  ['opml', '<opml><body><outline xmlUrl="https://a.test"/>', /import: the OPML file is cut off/],
  ['opml', Buffer.from('<opml>\n<outline text="Caf\xe9"/></opml>', 'latin1'), /line 2: this is not UTF-8/],
  ['rules', '{\n"weirRules": [,]}', /import.*not valid JSON/],
  [
    'rules',
    '{"weirRules": [{"name": "x", "episodes": [{"show": null, "date": "1/2/2030"}]}]}',
    /date: must be written/,
  ],
  ['rules', '{"weirRules": [{"name": "x", "minSize": -1}]}', /weirRules.0.minSize/],
])('a bad %s file names the cause', async (kind, text, message) => {
  await expect(importText(await startCore(), kind, text)).rejects.toThrow(message)
})

const UUIDS = ['3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c', '9d8c7b6a-5f4e-4d3c-a2b1-c0d9e8f7a6b5']

test('feeds that differ only in a masked key each get their own rule back, and never the other’s', async () => {
  const [from, both, one] = [await startCore(), await startCore(), await startCore()]
  const feeds = []
  for (const key of UUIDS) {
    feeds.push(await from.addFeed([], `/rss/${key}`))
    await from.addRule({ feeds: [feeds.at(-1).id] })
  }
  const { text } = await from.call('exports.run', { kind: 'rules' })
  for (const key of UUIDS) expect(text).not.toContain(key.slice(0, 8))

  const urlsOfRules = async (core, subscribed) => {
    for (const { url } of subscribed) await core.call('feeds.add', { feed: { url } })
    await importText(core, 'rules', text)
    const urls = new Map((await core.call('feeds.list', {})).map(({ id, url }) => [id, url]))
    return (await core.call('rules.list', {})).map((rule) => rule.feeds.map((id) => urls.get(id)))
  }
  expect(await urlsOfRules(both, feeds.toReversed())).toEqual([[feeds[0].url], [feeds[1].url]])
  expect(await urlsOfRules(one, [feeds[1]])).toEqual([[], [feeds[1].url]])
})

test('rules that Weir 0.1 exported find their feeds, though it masked less', async () => {
  const core = await startCore()
  const { id } = await core.addFeed([], `/rss/${UUIDS[0]}?passkey=sesame`)
  const weirRules = [{ name: 'Moss', feeds: [core.site.url(`/rss/${UUIDS[0]}?passkey=***`)] }]
  await importText(core, 'rules', JSON.stringify({ version: 1, weirRules }))
  expect(await core.call('rules.list', {})).toMatchObject([{ feeds: [id] }])
})
