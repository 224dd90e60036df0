import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished } from 'vitest'
import { isRoot, projectDir } from '../../scripts/setup/commands'
import { makeProfile, type Profile } from './profile'
import { type Site, startSite } from './site'

type Command = (...args: string[]) => Promise<{ code: number; value: unknown; stderr: string }>

export interface SmallDisk {
  /** Its free-space limit is off. */
  profile: Profile
  site: Site
  dir: string
  /** Runs a shell command that can see the disk, as `$DISK`. */
  sh(command: string): Promise<void>
  weirOn(configDir: string): Command
  read(name: string): Promise<Buffer>
}

/** A real disk of 2 MiB, mounted where only this test's commands can see it. */
export async function smallDisk(): Promise<SmallDisk> {
  const [profile, site] = await Promise.all([makeProfile(), startSite()])
  const dir = join(profile.dir, 'disk')
  await mkdir(dir)
  const shell = spawn('unshare', [isRoot ? '-m' : '-rm', 'sh'], {
    env: { ...process.env, DISK: dir, CONFIG: profile.configDir },
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const statuses = createInterface({ input: shell.stdout })
  onTestFinished(async () => void (await Promise.all([shell.stdin.end(), profile.close(), site.close()])))

  async function sh(command: string): Promise<void> {
    shell.stdin.write(`${command}; echo $?\n`)
    expect(await once(statuses, 'line'), command).toEqual(['0'])
  }
  function weirOn(configDir: string): Command {
    const enter = ['-t', String(shell.pid), '-m', ...(isRoot ? [] : ['-U', '--preserve-credentials'])]
    return (...args) =>
      new Promise((done) => {
        const command = [
          process.execPath,
          join(projectDir, 'dist', 'weir.js'),
          '--config-dir',
          configDir,
          '--json',
          ...args,
        ]
        execFile('nsenter', [...enter, ...command], (error, stdout, stderr) =>
          done({ code: Number(error?.code ?? 0), value: stdout && JSON.parse(stdout), stderr }),
        )
      })
  }
  await profile.json('config', 'set', 'minFreeSpace', '0')
  await sh('mount -t tmpfs -o size=2m disk "$DISK"')
  return { profile, site, dir, sh, weirOn, read: (name) => readFile(join(`/proc/${shell.pid}/root`, dir, name)) }
}
