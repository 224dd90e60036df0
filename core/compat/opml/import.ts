import type { Feed } from '../../../shared/model/feed'
import type { Export } from '../../../shared/model/imports'
import { holdsSecret } from '../../../shared/util/secrets'
import { plural } from '../../../shared/util/units'
import { readTextFile } from '../../platform/storage/read-input'
import type { Bundle } from '../bundle'
import { parseOpml, writeOpml } from './read'

export async function importOpml(path: string): Promise<Bundle> {
  const subscriptions = parseOpml(await readTextFile(path))
  // An OPML file may come from anyone, so it cannot point Weir at this machine's files.
  const isLocal = ({ url }: { url: string }): boolean => /^(file:|[~/\\](?!\/)|[a-z]:[\\/])/i.test(url)
  return {
    feeds: subscriptions.filter((feed) => !isLocal(feed)),
    notes: subscriptions
      .filter(isLocal)
      .map(({ url }) => `${url} is a local file, and was left out. Add feed takes it.`),
  }
}

export function exportOpml(feeds: readonly Feed[]): Export {
  const secret = feeds.filter(({ url }) => holdsSecret(url))
  const warning = `The export contains the passkeys of ${plural(secret.length, 'feed')} (${secret.map(({ name }) => name).join(', ')}). Keep it to yourself.`
  return { text: writeOpml([...feeds]), warning: secret.length > 0 ? warning : null }
}
