import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { readFilter } from '../../shared/model/pipe-filter'

const pipesOf = (...written) => ({ filters: written.map(readFilter), output: [], options: {} })

test.each([
  ['regexp_sifter.py?exlude=Ads', /no parameter “exlude”. It takes require, exclude/],
  ['regexp_sifter.py?exclude=(Ads', /“\(Ads” does not read/],
  ['regexp_sifter.py', /sifts nothing/],
  ['xpath_sifter.py?require=//[', /“\/\/\[” does not read/],
  ['excerpt.py?width=wide', /width must be a whole number/],
  ['minhead.py?max=2', /no parameter “max”/],
])('%s is refused wherever a filter is given', async (written, message) => {
  const core = await startCore()
  const [{ id, url }, pipes] = [await core.addFeed(['Kite']), pipesOf(written)]
  await expect(core.call('feeds.edit', { id, changes: { pipes } })).rejects.toThrow(message)
  await expect(core.addFeed([], '/other.xml', { pipes })).rejects.toThrow(message)
  await expect(core.call('pipes.try', { id, feed: { url, pipes } })).rejects.toThrow(message)
  await expect(core.call('settings.set', { changes: { pipeFilters: pipes.filters } })).rejects.toThrow(message)
  expect((await core.call('feeds.draft', { id })).pipes.filters).toEqual([])
})

test('a planet’s own keys, and a user’s script with a built-in’s name, take any parameter', async () => {
  const core = await startCore()
  const { id } = await core.addFeed(['Kite'])
  const edit = (written) => core.call('feeds.edit', { id, changes: { pipes: pipesOf(written) } })
  await core.weir.services.feeds.edit(id, { pipes: pipesOf('regexp_sifter.py?exclude=Crow&colour=red') })
  expect(await edit('regexp_sifter.py?exclude=Kite&colour=red')).toMatchObject({ articles: 0 })
  mkdirSync(join(core.profile.configDir, 'filters'))
  writeFileSync(join(core.profile.configDir, 'filters', 'minhead.py'), 'import sys\nprint(sys.stdin.read())')
  expect(await edit('minhead.py?max=2')).toMatchObject({ articles: 1, error: null })
})

test('the command refuses a misspelt parameter, and reads a sifter back', async () => {
  const core = await startCore()
  await core.restart(async () => {
    const add = (pair) => core.profile.weir('pipe', 'add', 'regexp_sifter.py', '--all', '--param', pair)
    expect((await add('exlude=Ads')).stderr).toMatch(/no parameter “exlude”/)
    expect((await add('exclude=(?i)ads')).stdout).toMatch(/Drops entries with “ads” \(in any case\)/)
  })
})

test('Try says when saving would leave the article as it is', async () => {
  const core = await startCore()
  const { id, url } = await core.addFeed(['Crow old'])
  await core.refresh(['Crow new', 'Kite'])
  const pipes = pipesOf('regexp_sifter.py?exclude=Crow')
  const tried = async (entry, more = {}) =>
    (await core.call('pipes.try', { id, feed: { url, pipes, ...more }, entry })).reason
  expect(await tried('Crow new')).toBe('Dropped by regexp_sifter.py')
  expect(await tried('Crow old')).toMatch(/saving will not change this article: it has left the feed/)
  expect(await tried('Crow new', { enabled: false })).toMatch(/switched off/)
  expect(await tried('Crow new', { url: core.site.url('/gone.xml') })).toMatch(/cannot be read: .*404/)
  await core.call('feeds.edit', { id, changes: { pipes } })
  expect((await core.call('articles.list', {})).map(({ title }) => title).sort()).toEqual(['Crow old', 'Kite'])
})
