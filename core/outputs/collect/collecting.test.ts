import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { rss } from '../../../e2e/support/feed-xml'

const page = (word, link = '') =>
  `<!doctype html><title>Weirs</title><article><p>The ${word} part.</p>${link}</article>`

async function start() {
  const core = await startCore()
  const out = join(core.profile.dir, 'out')
  core.site.serve('/story', page('teasing', '<a href="/whole">Read more</a>'))
  core.site.serve('/whole', page('first', '<a href="?page=2">Next page</a> <a href="/aside">Onward</a>'))
  core.site.serve('/whole?page=2', page('second'))
  core.site.serve('/aside', page('other'))
  return Object.assign(core, {
    out,
    async collect(args = [], fullText = {}) {
      const collect = { output: join(out, 'news.jsonl'), rules: [{ args }] }
      const feed = await core.addFeed([{ title: 'Story', link: '/story' }], '/feed.xml', { collect, fullText } as never)
      await core.call('pages.settled', {})
      return feed
    },
    parts(dir = out) {
      const files = readdirSync(dir).filter((name) => /-\d+\.jsonl$/.test(name))
      return files.flatMap((name) => readFileSync(join(dir, name), 'utf8').match(/\w+(?= part)/g))
    },
  })
}

test.each([
  [[], {}, ['first', 'second']],
  [[], { nextPage: ['Onward'] }, ['first', 'other']],
  [[], { maxPages: 1 }, ['first']],
  [['read_next=Onward'], { maxPages: 1 }, ['first', 'other']],
])('arguments %j and full-text settings %j collect %j', async (args, fullText, parts) => {
  const core = await start()
  await core.collect(args, fullText)
  expect(core.parts()).toEqual(parts)
})

test('an imported rss.yml keeps its own defaults', async () => {
  const core = await start()
  const path = join(core.profile.dir, 'rss.yml')
  core.site.serve('/story', page('first', '<a href="/whole">Read more</a> <a href="/aside">次へ</a>'))
  core.site.serve('/feed.xml', rss('News', [{ title: 'Story', link: '/story' }]))
  writeFileSync(path, `feed_urls:\n  - ${core.site.url('/feed.xml')}\nrules:\n  - url_pattern: story\n`)
  await core.call('imports.run', { kind: 'rss-reader', path, dryRun: false })
  await core.refresh()
  await core.call('pages.settled', {})
  expect(core.parts(core.profile.dir)).toEqual(['first', 'other'])
})

test('an article that cannot be written waits with the cause, also after a restart', async () => {
  const core = await start()
  writeFileSync(core.out, '')
  const { id: feedId } = await core.collect()
  const cause = expect.stringMatching(/Cannot save .*news\.jsonl: a file is in the way/)
  expect(await core.call('collect.status', { feedId })).toMatchObject({ problem: cause, waiting: [{ reason: cause }] })
  await core.restart(async () =>
    expect(await core.profile.json('feed', 'waiting')).toMatchObject({ waiting: [{ reason: cause }] }),
  )

  rmSync(core.out)
  await core.refresh()
  await core.call('pages.settled', {})
  expect(await core.call('collect.status', { feedId })).toMatchObject({ problem: null, waiting: [] })
  expect(core.parts()).toEqual(['first', 'second'])
})
