import { type ChildProcessWithoutNullStreams, spawn as spawnProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { projectDir } from '../../scripts/setup/commands'
import { stopProcess } from './stop-process'

export interface CommandResult {
  /** null when a signal ended it. */
  code: number | null
  stdout: string
  stderr: string
}

export interface Profile {
  dir: string
  configDir: string
  downloadDir: string
  weir(...args: string[]): Promise<CommandResult>
  /** Adds --json, and throws unless the command succeeds. */
  json<T = unknown>(...args: string[]): Promise<T>
  spawn(...args: string[]): ChildProcessWithoutNullStreams
  close(): Promise<void>
}

/** A throwaway config folder that finds peers only through trackers, and the built `weir` command pointed at it. */
export async function makeProfile(): Promise<Profile> {
  const dir = await realpath(await mkdtemp(join(tmpdir(), 'weir-')))
  const configDir = join(dir, 'config')
  const downloadDir = join(dir, 'Downloads')
  await mkdir(configDir, { mode: 0o700 })
  await mkdir(downloadDir)
  const machine = { version: 1, downloadDir, dht: false, lsd: false, portForwarding: false }
  await writeFile(join(configDir, 'machine.json'), JSON.stringify(machine))

  const running = new Set<ChildProcessWithoutNullStreams>()

  function spawn(...args: string[]): ChildProcessWithoutNullStreams {
    const child = spawnProcess(process.execPath, [join(projectDir, 'dist', 'weir.js'), ...args], {
      env: { ...process.env, WEIR_CONFIG_DIR: configDir },
    })
    running.add(child)
    return child.once('exit', () => running.delete(child))
  }

  async function weir(...args: string[]): Promise<CommandResult> {
    const child = spawn(...args)
    child.stdin.end()
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')])
    return { code, stdout, stderr }
  }

  return {
    dir,
    configDir,
    downloadDir,
    weir,
    async json(...args) {
      const { code, stdout, stderr } = await weir(...args, '--json')
      if (code !== 0) throw new Error(`weir ${args.join(' ')} exited with ${code}:\n${stderr}${stdout}`)
      return JSON.parse(stdout)
    },
    spawn,
    async close() {
      await Promise.all([...running].map((child) => stopProcess(child)))
      await rm(dir, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
