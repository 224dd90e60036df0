import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, protocol, session } from 'electron'
import { PAGE_FILES, PAGE_POLICY } from '../shared/api/page'
import { bundleDir } from './paths'

export const PAGE_URL = 'weir://app/index.html'

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'weir', privileges: { standard: true, secure: true } }])
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-navigate', (event) => event.preventDefault())
  })
}

/** The window can load its own files and nothing else. */
export function servePage(): void {
  protocol.handle('weir', async ({ url }) => {
    const { pathname } = new URL(url)
    const type = PAGE_FILES.get(pathname)
    if (!type) return new Response(null, { status: 404 })
    const headers = { 'content-type': type, 'content-security-policy': PAGE_POLICY }
    return new Response(await readFile(join(bundleDir, 'renderer', pathname)), { headers })
  })
  const { defaultSession } = session
  defaultSession.webRequest.onBeforeRequest(({ url }, respond) => respond({ cancel: !/^(weir|devtools):/.test(url) }))
  defaultSession.setPermissionRequestHandler((_contents, _permission, respond) => respond(false))
  // With any language set, Chromium fetches a dictionary.
  defaultSession.setSpellCheckerLanguages([])
}
