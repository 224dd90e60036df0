import { expect, onTestFinished, test } from 'vitest'
import { makeProfile } from '../../e2e/support/profile'

test('rule commands take several rules, all or none, and a later command undoes a removal', async () => {
  const { json, weir, close } = await makeProfile()
  onTestFinished(close)
  for (const name of ['moss', 'fern', 'reed']) await json('rule', 'add', name, '--must-contain', name)
  expect(await json('rule', 'edit', 'moss', '--min-seeders', '2')).toMatchObject({ name: 'moss', minSeeders: 2 })
  expect(await json('rule', 'edit', 'moss', 'reed', '--disable')).toMatchObject([
    { enabled: false },
    { enabled: false },
  ])
  expect(await json('rule', 'edit', 'moss', 'reed', '--enable', '--dry-run')).toEqual({ matches: 0, wouldAdd: 0 })
  expect(await weir('rule', 'remove', 'moss', 'sedge')).toMatchObject({ code: 1 })
  const moved = await json('rule', 'move', 'fern', 'reed', '1')
  expect(moved).toMatchObject([{ name: 'fern' }, { name: 'reed' }, { name: 'moss', enabled: false }])
  expect(await json('rule', 'remove', 'fern', 'moss')).toHaveLength(2)
  expect(await json('undo')).toMatchObject({ label: 'Removed 2 rules' })
  expect(await json('rule', 'list')).toEqual(moved)
}, 60_000)
