import type { Feed } from '../../../shared/model/feed'
import type { Export } from '../../../shared/model/imports'
import { holdsSecret } from '../../../shared/util/secrets'
import { plural } from '../../../shared/util/units'
import { readTextFile } from '../../platform/storage/read-input'
import { traitsOf } from '../../sources/traits'
import type { Bundle } from '../bundle'
import { nameSome, noteEmptyFolders } from '../report-words'
import { parseOpml, writeOpml } from './read'

export async function importOpml(path: string): Promise<Bundle> {
  const empty: string[] = []
  const subscriptions = parseOpml(await readTextFile(path), empty)
  // An OPML file may come from anyone, so it cannot point Weir at this machine's files.
  const isLocal = ({ url }: { url: string }): boolean => /^(file:|[~/\\](?!\/)|[a-z]:[\\/])/i.test(url)
  return {
    feeds: subscriptions.filter((feed) => !isLocal(feed)),
    notes: subscriptions
      .filter(isLocal)
      .map(({ url }) => `${url} is a local file, and was left out. Add feed takes it.`)
      .concat(noteEmptyFolders(empty)),
  }
}

const namesOf = (feeds: Feed[]): string => nameSome(feeds.map(({ name }) => name))

export function exportOpml(all: readonly Feed[]): Export {
  const feeds = all.filter((feed) => !traitsOf(feed).isMadeByWeir)
  const leftOut = all.filter((feed) => traitsOf(feed).isMadeByWeir)
  const secret = feeds.filter(({ url }) => holdsSecret(url))
  const warnings = [
    secret.length > 0 &&
      `The export contains the passkeys of ${plural(secret.length, 'feed')} (${namesOf(secret)}). Keep it to yourself.`,
    leftOut.length > 0 &&
      `The export leaves out ${plural(leftOut.length, 'feed')} (${namesOf(leftOut)}), because OPML cannot hold filtered feeds or page feeds.`,
  ]
  return { text: writeOpml(feeds), warning: warnings.filter(Boolean).join(' ') || null }
}
