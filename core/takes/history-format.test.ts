import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Events } from '../platform/events'
import { History } from './history'
import { retriesWithClient } from './retry-policy'

const RELEASED = join(import.meta.dirname, '../../e2e/fixtures/profile-v1/home/config/rss/history.jsonl')
const LOCKED_OUT = 'Attic refused the user name or password. Edit or test the client to try again'

/** The history that 0.1 wrote, with its first take given up for `reason`. */
async function givenUpFor(reason, version) {
  const configDir = await mkdtemp(join(tmpdir(), 'weir-history-'))
  onTestFinished(() => rm(configDir, { recursive: true }))
  const [, ...lines] = (await readFile(RELEASED, 'utf8')).trim().split('\n').map(JSON.parse)
  const { id } = lines[0]
  const records = [{ version }, ...lines, { id, status: 'failed', reason, dueAt: null }]
  const path = join(configDir, 'rss', 'history.jsonl')
  await mkdir(join(configDir, 'rss'))
  await writeFile(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''))
  const open = () => new History({ storage: { configDir, readOnly: false, alert: expect.fail }, events: new Events() })
  return { open, id, path, count: new Set(lines.map((line) => line.id)).size }
}

test.each(
  [
    [LOCKED_OUT, 'client-locked-out', true],
    ['There is no client named “The “old” one”', 'no-such-client', true],
    ['the server answered 503', 'text', false],
    ['', null, false],
  ].flatMap((row) => [1, 2].map((version) => [version, ...row])),
)('in format %i, "%s" keeps its words and becomes %s', async (version, reason, reasonCode, isRetried) => {
  const { open, id, path, count } = await givenUpFor(reason, version)
  // The first opening migrates the file, and the second reads what that wrote.
  for (const history of [open(), open()]) {
    expect(history.where(() => true)).toHaveLength(count)
    expect(history.view(history.get(id))).toMatchObject({ reason, reasonCode })
    expect(retriesWithClient(history.get(id))).toBe(isRetried)
  }
  expect(await readFile(path, 'utf8')).toMatch(/^\{"version":6\}\n/)
})
