import { type Head, torrentLinkOf } from '../../shared/model/article'
import { WeirError } from '../../shared/util/errors'
import { isIndexerAddress } from '../../shared/util/indexer-address'
import { infoHashOfMagnet, isMagnet, magnetParameters, v2HashOfMagnet } from '../../shared/util/magnet'
import { holdsSecret } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import { Refusal } from '../downloads/transfers/refusals'
import type { TorrentSource } from '../downloads/transfers/torrent-source'
import { anonymousSite, hasCredentials, type Site } from '../platform/fetch/credentials'
import type { FetchedDocument } from '../platform/fetch/document'
import type { Fetcher } from '../platform/fetch/fetcher'
import { describeGate, describeIndexerError, isHtml } from '../platform/fetch/not-a-feed'
import { decodeText } from '../platform/storage/read-input'
import type { WorkerPool } from '../platform/workers/worker-pool'
import { UNKNOWN_SITE } from '../sources/sources'
import { contradicts } from './same-release'

function fromMagnet(magnet: string, title: string): TorrentSource {
  const v1Hash = infoHashOfMagnet(magnet)
  const infoHash = v1Hash ?? v2HashOfMagnet(magnet)
  if (!infoHash) throw new Refusal('the magnet link has no valid info-hash')
  return { infoHash, name: magnetParameters(magnet).get('dn') || title || infoHash, v2Only: !v1Hash, magnet }
}

/**
 * A magnet is looked for in the DHT, which a private tracker forbids. Where the feed does not say, a login or a passkey
 * does; an indexer's own key says nothing of its site.
 */
function isPrivate({ isPrivate, torrent }: Head, site: Site): boolean {
  if (isPrivate !== undefined) return isPrivate
  if (isIndexerAddress(new URL(site.url))) return false
  const withoutHashes = (torrent?.url ?? '').replace(/(?<=\/)[\da-f]{40}(?=\.torrent|$)/i, '')
  return site === UNKNOWN_SITE || hasCredentials(site) || holdsSecret(site.url) || holdsSecret(withoutHashes)
}

/** What came back instead. */
interface NoTorrent {
  document: FetchedDocument
  isPage: boolean
  obstacle: string | null
}

function describe({ isPage, obstacle }: NoTorrent): string {
  if (obstacle) return `no torrent came: ${obstacle}`
  return isPage ? 'the site sent a page, not a torrent' : 'what came back is not a torrent'
}

interface Needs {
  fetcher: Fetcher
  closing: AbortSignal
  workers: WorkerPool
}

/** Turns an article's link into a torrent, judging it by what comes back. */
export class TorrentSources {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  async fromBytes(bytes: Uint8Array): Promise<TorrentSource> {
    const meta = await this.#with.workers.run('readMetainfo', { torrent: bytes })
    return { infoHash: meta.infoHash, name: meta.name, v2Only: meta.v2Only, bytes, meta }
  }

  /** `site` is the article's feed; without one, the link is the user's own. Its magnet stands in for a dead link. */
  async fetch(head: Head, site: Site | null, magnetOf: () => string | undefined): Promise<TorrentSource> {
    return this.#fetchLink(head, site).catch((error) => {
      const magnet = site && !this.#with.closing.aborted && !isPrivate(head, site) && magnetOf()
      return magnet ? fromMagnet(magnet, head.title) : Promise.reject(error)
    })
  }

  async #fetchLink(head: Head, site: Site | null): Promise<TorrentSource> {
    const link = torrentLinkOf(head) ?? head.link
    if (!link) throw new Refusal('it has no torrent')
    const asker = site ?? anonymousSite(link)
    const answer = await this.#follow(link, head, asker)
    if ('infoHash' in answer) return answer
    // A page in place of a torrent that the feed named is an obstacle. The article's own page may hold one.
    const found = answer.isPage && link === head.link && (await this.#fromDetailsPage(answer, { ...head, link }, asker))
    if (found) return found
    // A link that only might have been a torrent has now shown that it is none.
    throw head.torrent || answer.obstacle ? new WeirError(describe(answer)) : new Refusal(describe(answer))
  }

  async #follow(link: string, { title }: Head, site: Site): Promise<TorrentSource | NoTorrent> {
    if (isMagnet(link)) return fromMagnet(link, title)
    const accept = 'application/x-bittorrent, */*;q=0.8'
    const { url, bytes, headers } = await this.#with.fetcher.fetch({ url: link, site, accept })
    if (isMagnet(url)) return fromMagnet(url, title)
    if (/^d\d+:/.test(bytes.toString('latin1', 0, 12))) return this.fromBytes(bytes)

    const contentType = headers['content-type']
    const text = decodeText(bytes.subarray(0, 2 ** 17), contentType).trim()
    if (isMagnet(text) && !/\s/.test(text)) return fromMagnet(text, title)
    return {
      document: { url, bytes, contentType },
      isPage: isHtml(text) || contentType?.includes('html') === true,
      obstacle: describeIndexerError(text) ?? describeGate(text),
    }
  }

  async #fromDetailsPage(
    { document, obstacle }: NoTorrent,
    head: Head & { link: string },
    site: Site,
  ): Promise<TorrentSource | null> {
    const wanted = { title: head.title, link: head.link }
    const { file, magnet, isPlain, offered } = await this.#with.workers.run('findTorrentOnPage', { document, wanted })
    const link = file ?? magnet
    // Many details pages have a login box, and many login pages advertise torrents.
    if (offered === 0 || (obstacle && !(link && isPlain))) return null
    if (!link) throw new Refusal(`its page offers ${plural(offered, 'torrent')}, and none is plainly this article’s`)

    const open = async (url: string): Promise<TorrentSource> => {
      const answer = await this.#follow(url, head, site)
      if ('infoHash' in answer) return answer
      throw new WeirError(`the link on its page failed: ${describe(answer)}`)
    }
    const source = await open(link).catch((error) =>
      magnet && !this.#with.closing.aborted && !isPrivate(head, site) ? open(magnet) : Promise.reject(error),
    )
    if (!isPlain && contradicts(head.title, source.name))
      throw new Refusal(`the torrent on its page is another release, ${source.name}`)
    return source
  }
}
