import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { app } from 'electron'

export const bundleDir = dirname(fileURLToPath(import.meta.url))

export function assetPath(name: string): string {
  return join(bundleDir, '..', 'assets', name)
}

export function downloadsDir(): string {
  const downloads = app.getPath('downloads')
  // Without XDG folders Electron answers with the home folder itself.
  return downloads === app.getPath('home') ? join(downloads, 'Downloads') : downloads
}
