import { cp, readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startCore } from './support/core'
import { readBack } from './support/read-back'

const FIXTURES = join(import.meta.dirname, 'fixtures')
const saved = (await readdir(FIXTURES)).filter((name) => name.startsWith('profile-'))

const rehome = (text, home) => text.replaceAll('{home}', JSON.stringify(home).slice(1, -1))

async function unpack(name, home) {
  await cp(join(FIXTURES, name, 'home'), home, { recursive: true })
  for (const file of (await readdir(home, { recursive: true })).filter((file) => /\.jsonl?(\.bak)?$/.test(file))) {
    await writeFile(join(home, file), rehome(await readFile(join(home, file), 'utf8'), home))
  }
}

test.each(saved)('%s opens whole, and nothing in it is taken again', async (name) => {
  const core = await startCore()
  await core.restart(() => unpack(name, core.profile.dir))
  const answers = JSON.parse(rehome(await readFile(join(FIXTURES, name, 'answers.json'), 'utf8'), core.profile.dir))
  expect(await readBack(core.call)).toMatchObject(answers)

  const added = await core.added()
  const { id } = answers.feeds.find((feed) => feed.name === 'Harbor TV')
  core.site.serve('/tv.xml', await readFile(join(FIXTURES, name, 'tv.xml')))
  await core.call('feeds.edit', { id, changes: { url: core.site.url('/tv.xml') } })
  expect(await core.call('feeds.refresh', { id })).toMatchObject([{ newArticles: 0, error: null }])
  await core.call('articles.mark', { ids: answers.articles.map((article) => article.id), read: false })
  expect(await core.call('rules.run', {})).toMatchObject({ added: 0, failed: 0 })
  expect(await core.added()).toEqual(added)
  expect(core.alerts).toEqual([])
})
