import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { makeProfile } from '../../../e2e/support/profile'
import { until } from '../../../e2e/support/until'
import { runProgram } from './program'

async function start() {
  const { dir, close } = await makeProfile()
  onTestFinished(async () => {
    vi.restoreAllMocks()
    vi.unstubAllEnvs()
    await close()
  })
  const options = { timeoutMs: 20_000, maxBytes: 1000, cwd: dir, signal: new AbortController().signal }
  return {
    dir,
    run: (script) => runProgram(['sh', '-c', script], '', options),
    read: (name) => (existsSync(join(dir, name)) ? readFileSync(join(dir, name), 'utf8') : ''),
  }
}

test('on Windows, taskkill is run for a program that floods, and never for one that has exited', async () => {
  const { dir, run, read } = await start()
  writeFileSync(join(dir, 'taskkill'), `#!/bin/sh\necho "$2" >> '${dir}/killed'\n`, { mode: 0o755 })
  vi.stubEnv('PATH', `${dir}${delimiter}${process.env.PATH}`)
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')

  await run('echo done')
  await expect(run('echo $$ > flooding; exec yes')).rejects.toThrow('printed more than')
  await until(() => read('killed').includes(read('flooding')))
  expect(read('killed')).toBe(read('flooding'))
})

test('elsewhere, a process group is killed once if something is left of it, and otherwise not at all', async () => {
  const { run, read } = await start()
  const kill = vi.spyOn(process, 'kill')
  await run('echo done')
  await run('echo $$ > leader; sleep 600 &')
  expect(kill.mock.calls.filter(([, signal]) => signal !== 0)).toEqual([[-Number(read('leader')), 'SIGKILL']])
})
