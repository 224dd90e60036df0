import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { CollectedLinks, keyOf } from './collected-links'

const place = (name: string) => ({ feedId: 'f', link: `http://site.test/${name}` })
const FORMAT_1 = [
  { version: 1 },
  ...['waits', 'fails', 'dropped', 'collected'].map((name) => ({ type: 'queued', ...place(name), via: 'v' })),
  { type: 'failed', ...place('fails'), at: 5, reason: 'down' },
  { type: 'dropped', ...place('dropped') },
  { type: 'sealed', draft: '', output: '', keys: [keyOf(place('collected').link)] },
]
  .map((record) => `${JSON.stringify(record)}\n`)
  .join('')

test.each([
  ['whole', FORMAT_1],
  ['damaged beside a whole mirror', FORMAT_1.replace('{"type":"queued"', '???')],
  ['without its header', FORMAT_1.replace('{"version":1}', '???')],
])('the links that Weir 0.1 left waiting are handed over once, from a file that is %s', async (_, text) => {
  const configDir = mkdtempSync(join(tmpdir(), 'weir-'))
  onTestFinished(() => rmSync(configDir, { recursive: true }))
  mkdirSync(join(configDir, 'collect'))
  writeFileSync(join(configDir, 'collect', 'ledger.jsonl'), text)
  writeFileSync(join(configDir, 'collect', 'ledger.jsonl.bak'), FORMAT_1)
  const open = () => new CollectedLinks({ configDir, readOnly: false, alert: () => {} })

  for (const collected of [open(), open()])
    expect(collected.inheritedJobs).toMatchObject([
      { payload: { ...place('waits'), via: 'v' } },
      { payload: { ...place('fails'), via: 'v' }, failure: { since: 5, reason: 'down' } },
    ])
  await open().record({ type: 'handedOver' })
  expect(open().inheritedJobs).toEqual([])
})
