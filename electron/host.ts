import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { app, utilityProcess } from 'electron'
import type { EngineProcess, Host } from '../core/platform/host'

export const bundleDir = dirname(fileURLToPath(import.meta.url))

export function assetPath(name: string): string {
  return join(bundleDir, '..', 'assets', name)
}

function startEngine(script: string): EngineProcess {
  const child = utilityProcess.fork(script, [], { serviceName: 'Weir torrent engine' })
  return {
    send: (message) => child.postMessage(message),
    onMessage: (listener) => child.on('message', listener),
    onExit: (listener) => child.once('exit', listener),
    kill: () => child.kill(),
  }
}

export function electronHost(): Host {
  const downloads = app.getPath('downloads')
  return {
    bundleDir,
    // Without XDG folders Electron answers with the home folder itself.
    downloadsDir: downloads === app.getPath('home') ? join(downloads, 'Downloads') : downloads,
    startEngine,
    async openSettingsStore(cwd) {
      const { default: Store } = await import('electron-store')
      return new Store({ cwd, name: 'settings', configFileMode: 0o600 })
    },
  }
}
