import { fork } from 'node:child_process'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Message } from '../platform/channel'
import type { EngineProcess, Host } from '../platform/host'

function startEngine(script: string): EngineProcess {
  const child = fork(script, { execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] })
  return {
    // A failed send means that it has died, which onExit reports.
    send: (message) => child.send(message, () => {}),
    onMessage: (listener) => child.on('message', (message) => listener(message as Message)),
    onExit: (listener) => child.once('exit', listener).on('error', listener),
    kill: () => child.kill('SIGKILL'),
  }
}

export function nodeHost(bundleDir: string): Host {
  return {
    bundleDir,
    downloadsDir: join(homedir(), 'Downloads'),
    startEngine,
    async openSettingsStore(cwd) {
      const { default: Conf } = await import('conf')
      return new Conf({ cwd, configName: 'settings', configFileMode: 0o600 })
    },
  }
}
