import type { Feed } from '../../../shared/model/feed'
import type { Export } from '../../../shared/model/imports'
import { holdsSecret } from '../../../shared/util/secrets'
import { plural } from '../../../shared/util/units'
import { readTextFile } from '../../platform/storage/read-input'
import { traitsOf } from '../../sources/traits'
import type { Bundle } from '../bundle'
import { parseOpml, writeOpml } from './read'

const MAX_NAMED = 10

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

/** The first few names, since there may be thousands. */
function nameSome(feeds: Feed[]): string {
  const names = feeds.slice(0, MAX_NAMED).map(({ name }) => name)
  return names.join(', ') + (feeds.length > MAX_NAMED ? ` and ${feeds.length - MAX_NAMED} more` : '')
}

export function exportOpml(all: readonly Feed[]): Export {
  const feeds = all.filter((feed) => !traitsOf(feed).isMadeByWeir)
  const leftOut = all.filter((feed) => traitsOf(feed).isMadeByWeir)
  const secret = feeds.filter(({ url }) => holdsSecret(url))
  const warnings = [
    secret.length > 0 &&
      `The export contains the passkeys of ${plural(secret.length, 'feed')} (${nameSome(secret)}). Keep it to yourself.`,
    leftOut.length > 0 &&
      `The export leaves out ${plural(leftOut.length, 'feed')} (${nameSome(leftOut)}), because OPML cannot hold filtered feeds or page feeds.`,
  ]
  return { text: writeOpml(feeds), warning: warnings.filter(Boolean).join(' ') || null }
}
