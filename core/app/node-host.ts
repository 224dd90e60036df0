import { fork } from 'node:child_process'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { EngineEvent } from '../downloads/engine/protocol'
import type { EngineProcess, Host } from '../platform/host'

function startEngine(script: string): EngineProcess {
  const child = fork(script, { execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] })
  return {
    // A failed send means that it has died, which onExit reports.
    send: (request) => child.send(request, () => {}),
    onEvent: (listener) => child.on('message', (event) => listener(event as EngineEvent)),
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
