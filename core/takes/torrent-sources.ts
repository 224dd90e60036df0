import { type Head, torrentLinkOf } from '../../shared/article'
import { WeirError } from '../../shared/errors'
import { infoHashOfMagnet, isMagnet, magnetParameters, v2HashOfMagnet } from '../../shared/magnet'
import { anonymousSite, type Site } from '../fetch/credentials'
import { describeGate, describeIndexerError, isHtml } from '../parse/not-a-feed'
import type { Services } from '../services'
import { decodeText } from '../storage/read-input'
import type { Metainfo } from '../transfers/metainfo'
import { Refusal } from './refusals'

/** A torrent in hand: a checked magnet, or the bytes of a .torrent file with what they say. */
export type TorrentSource = { infoHash: string; name: string; v2Only: boolean } & (
  | { magnet: string; bytes?: undefined; meta?: undefined }
  | { magnet?: undefined; bytes: Uint8Array; meta: Metainfo }
)

function fromMagnet(magnet: string, title: string): TorrentSource {
  const v1Hash = infoHashOfMagnet(magnet)
  const infoHash = v1Hash ?? v2HashOfMagnet(magnet)
  if (!infoHash) throw new Refusal('the magnet link has no valid info-hash')
  return { infoHash, name: magnetParameters(magnet).get('dn') || title || infoHash, v2Only: !v1Hash, magnet }
}

/** Turns an article's link into a torrent, judging it by what comes back. */
export class TorrentSources {
  readonly #with: Pick<Services, 'fetcher' | 'workers'>

  constructor(needs: Pick<Services, 'fetcher' | 'workers'>) {
    this.#with = needs
  }

  async fromBytes(bytes: Uint8Array): Promise<TorrentSource> {
    const meta = await this.#with.workers.run('readMetainfo', bytes)
    return { infoHash: meta.infoHash, name: meta.name, v2Only: meta.v2Only, bytes, meta }
  }

  /** `site` is the article's feed; without one, the link is the user's own. */
  async fetch(head: Head, site: Site | null): Promise<TorrentSource> {
    const link = torrentLinkOf(head) ?? head.link
    if (!link) throw new Refusal('it has no torrent')
    if (isMagnet(link)) return fromMagnet(link, head.title)

    const accept = 'application/x-bittorrent, */*;q=0.8'
    const { url, bytes, headers } = await this.#with.fetcher.fetch({
      url: link,
      site: site ?? anonymousSite(link),
      accept,
    })
    if (isMagnet(url)) return fromMagnet(url, head.title)
    if (/^d\d+:/.test(bytes.toString('latin1', 0, 12))) return this.fromBytes(bytes)

    const text = decodeText(bytes.subarray(0, 2 ** 17), headers['content-type']).trim()
    if (isMagnet(text) && !/\s/.test(text)) return fromMagnet(text, head.title)
    const obstacle = describeIndexerError(text) ?? describeGate(text)
    const isPage = isHtml(text) || headers['content-type']?.includes('html')
    const what = isPage ? 'the site sent a page, not a torrent' : 'what came back is not a torrent'
    if (obstacle) throw new WeirError(`${what} (${obstacle})`)
    // A link that only might have been a torrent has now shown that it is none.
    throw head.torrent ? new WeirError(what) : new Refusal(what)
  }
}
