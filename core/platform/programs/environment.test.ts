import { tmpdir } from 'node:os'
import { expect, onTestFinished, test, vi } from 'vitest'
import { runProgram } from './program'

test('a program inherits the environment, without Weir’s passwords and tokens', async () => {
  const secrets = ['TOKEN', 'NOTIFY_TOKEN', 'WEB_PASSWORD', 'CLIENT_PASSWORD', 'CLIENT_PROXY_PASSWORD']
  for (const name of secrets) vi.stubEnv(`WEIR_${name}`, 'hidden value')
  vi.stubEnv('SCRIPT_PASSWORD', 'the script’s own')
  onTestFinished(() => vi.unstubAllEnvs())
  const limits = { timeoutMs: 20_000, maxBytes: 2 ** 20, cwd: tmpdir(), signal: new AbortController().signal }
  const { stdout } = await runProgram([process.execPath, '-p', 'JSON.stringify(process.env)'], '', limits)
  const values = Object.values(JSON.parse(stdout.toString()))
  expect(values).toContain('the script’s own')
  expect(values).not.toContain('hidden value')
})
