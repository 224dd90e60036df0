import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { startSite } from '../../../e2e/support/site'

const page = `<title>Weirs</title><article><p>${'The keepers raised the weir before the flood. '.repeat(5)}</p></article>`
const post = { title: 'Post', guid: 'post', link: '/post' }
const automatic = { fullText: { automatic: true, readMore: [], nextPage: [], maxPages: 10 } }
const down = (_, response) => response.writeHead(500).end()

async function textAfterRecovery(core) {
  core.site.serve('/post', page)
  await core.refresh()
  await core.call('pages.settled', {})
  const [{ id }] = await core.call('articles.list', { query: {} })
  return (await core.call('fullText.get', { id })).text
}

test('a page that was down under Weir 0.1, which kept no jobs, is tried again', async () => {
  const core = await startCore()
  core.site.serve('/post', down)
  await core.addFeed([post], '/feed.xml', automatic)
  await core.call('pages.settled', {})
  rmSync(join(core.profile.configDir, 'jobs'), { recursive: true })
  await core.restart()
  expect(await textAfterRecovery(core)).toContain('keepers')
})

test('a page that was down is tried again after full text is switched off and on', async () => {
  const core = await startCore()
  core.site.serve('/post', down)
  const { id } = await core.addFeed([post], '/feed.xml', automatic)
  await core.call('pages.settled', {})
  for (const isOn of [false, true]) {
    await core.call('feeds.edit', { id, changes: { fullText: { ...automatic.fullText, automatic: isOn } } })
    await core.call('pages.settled', {})
  }
  expect(await textAfterRecovery(core)).toContain('keepers')
})

test('a feed that links to several sites reads one page at a time', async () => {
  const [core, other] = await Promise.all([startCore(), startSite()])
  onTestFinished(() => other.close())
  const steps: string[] = []
  for (const site of [core.site, other])
    site.serve('/post', (_, response) => {
      steps.push('asked')
      setTimeout(() => {
        steps.push('answered')
        response.end(page)
      }, 100)
    })
  await core.addFeed([post, { title: 'Other', guid: 'other', link: other.url('/post') }], '/feed.xml', automatic)
  await core.call('pages.settled', {})
  expect(steps).toEqual(['asked', 'answered', 'asked', 'answered'])
})
