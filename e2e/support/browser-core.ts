import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { browserApi } from '../../core/app/access/browser-api'
import type { Api } from '../../shared/api/api'
import { type Core, startCore } from './core'

export interface BrowserCore extends Core {
  browser: Api
  /** Gives the token of a file that a browser has sent. */
  upload(name: string, content: string | Buffer): Promise<string>
}

/** Core, whose `call` is the owner's, beside the contract as a browser has it. */
export async function startBrowserCore(): Promise<BrowserCore> {
  const core = await startCore()
  const uploads = new Map<string, string>()
  return Object.assign(core, {
    browser: browserApi(core.weir, core.weir.services, (token) => uploads.get(token)),
    async upload(name: string, content: string | Buffer) {
      const [token, path] = [`upload:${uploads.size}/${name}`, join(core.profile.dir, `uploaded-${uploads.size}`)]
      await writeFile(path, content)
      uploads.set(token, path)
      return token
    },
  })
}
