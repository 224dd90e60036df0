import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { CollectedLinks, keyOf } from './collected-links'
import { Outbox } from './outbox'

function folder() {
  const dir = mkdtempSync(join(tmpdir(), 'weir-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  return dir
}

/** A round that dies just before or after its nth record. */
async function round(dir, links, crashAt = -1) {
  const collected = new CollectedLinks({ configDir: dir, readOnly: false, alert: expect.unreachable })
  const outbox = new Outbox(dir, collected)
  const record = collected.record.bind(collected)
  let step = 0
  collected.record = async (entry) => {
    if (step++ === crashAt) throw new Error('crash')
    await record(entry)
    if (step++ === crashAt) throw new Error('crash')
  }
  await outbox.finishDrafts()
  const waiting = [...new Set(links)].filter((link) => !collected.has(link))
  for (const link of waiting) await outbox.put(keyOf(link), [{ link }])
  await outbox.send(join(dir, 'rss.jsonl'), waiting.map(keyOf))
}

test('every link comes out once, wherever rounds crash, although a reader takes the files away', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(4), fc.nat(7)), { maxLength: 5 }), async (rounds) => {
      const dir = folder()
      const got: string[] = []
      const links = []
      for (const [n, crashAt] of [...rounds, [0, -1]]) {
        links.push(`http://site.test/${n}`)
        await round(dir, links, crashAt).catch((error) => expect(error.message).toMatch(/crash/))
        for (const name of readdirSync(dir).filter((name) => name.startsWith('rss-'))) {
          got.push(...(readFileSync(join(dir, name), 'utf8').match(/\d/g) ?? []))
          rmSync(join(dir, name))
        }
      }
      expect(got.sort().map(Number)).toEqual([...new Set([0, ...rounds.map(([n]) => n)])].sort())
    }),
    { seed: 8, numRuns: 30 },
  ))

test('no file is replaced within one second', async () => {
  const dir = folder()
  vi.useFakeTimers({ toFake: ['Date'], now: 5000 })
  onTestFinished(() => void vi.useRealTimers())
  writeFileSync(join(dir, 'rss-5.jsonl'), 'mine')
  for (const n of [1, 2]) await round(dir, [`http://site.test/${n}`])
  expect(readdirSync(dir).sort()).toEqual(['collect', 'rss-5.jsonl', 'rss-6.jsonl', 'rss-7.jsonl'])
  expect(readFileSync(join(dir, 'rss-5.jsonl'), 'utf8')).toBe('mine')
})
