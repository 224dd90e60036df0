import type { Services } from '../parts'
import type { WebInterface } from '../web/web-interface'
import type { Area } from './area'

export function webHandlers({ signIns }: Services, web: WebInterface): Area<'web'> {
  return {
    'web.status': () => web.status(),
    async 'web.setPassword'({ password }) {
      await signIns.setPassword(password)
      // The server may have been waiting for it. Any other problem that it has is in its status.
      await web.follow().catch(() => {})
    },
    'web.endSessions': async ({ id }) => ({ count: await signIns.end(id) }),
  }
}
