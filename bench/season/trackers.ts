import { createHash } from 'node:crypto'
import bencode from 'bencode'
import { type FeedItem, rss } from '../../e2e/support/feed-xml'
import { serveIndexer } from '../../e2e/support/indexer'
import { startSite } from '../../e2e/support/site'
import { MIB } from '../../shared/util/units'
import { FEEDS, type Posting, type Season } from './model'

const FEED_LENGTH = 30
const INDEXER_PAGE = 75
const EPISODE_BYTES = 512 * MIB
const PIECE_BYTES = 16 * MIB

export interface Trackers {
  /** Three feeds, and an indexer that has all that was ever posted on them. */
  urls: string[]
  /** Shows what had been posted by then. */
  moveTo(time: number): void
  postingOf(infoHash: string): Posting
  /** How many searches the indexer has answered. */
  searches(): number
  close(): Promise<void>
}

const sha1 = (data: string | Uint8Array): Buffer => createHash('sha1').update(data).digest()
const fileName = (title: string): string => `${title.replace(/\.mkv$/, '').replaceAll(/[/|:]/g, '_')}.mkv`

/** A torrent of the right size, whose content does not exist. */
function torrentOf({ title, files }: Posting, id: number): { infoHash: string; bytes: Buffer; size: number } {
  const size = (files?.length ?? 1) * EPISODE_BYTES
  const info = {
    ...(files
      ? {
          name: fileName(title).slice(0, -4),
          files: files.map((file) => ({ path: [fileName(file)], length: EPISODE_BYTES })),
        }
      : { name: fileName(title), length: size }),
    'piece length': PIECE_BYTES,
    pieces: Buffer.alloc((size / PIECE_BYTES) * 20, sha1(String(id))),
  }
  return { infoHash: sha1(bencode.encode(info)).toString('hex'), bytes: Buffer.from(bencode.encode({ info })), size }
}

export async function startTrackers({ postings }: Season): Promise<Trackers> {
  const site = await startSite()
  const indexer = serveIndexer(site, [], { pageSize: INDEXER_PAGE })
  const byHash = new Map<string, Posting>()
  const listed = postings.map((posting, id) => {
    const { infoHash, bytes, size } = torrentOf(posting, id)
    const path = `/download/${id}.torrent`
    byHash.set(infoHash, posting)
    site.serve(path, bytes, { 'content-type': 'application/x-bittorrent' })
    const item: FeedItem = {
      title: posting.title,
      guid: `t${id}`,
      date: new Date(posting.at),
      torrent: site.url(path),
      size,
    }
    return { ...posting, item }
  })
  return {
    urls: [...FEEDS.map((feed) => site.url(`/${feed}.xml`)), indexer.url],
    moveTo(time) {
      const posted = listed.filter(({ at }) => at <= time).reverse()
      indexer.items = posted.map(({ item }) => item)
      for (const name of FEEDS) {
        const newest = posted.filter(({ feed }) => feed === name).slice(0, FEED_LENGTH)
        site.serve(
          `/${name}.xml`,
          rss(
            name,
            newest.map(({ item }) => item),
          ),
        )
      }
    },
    postingOf(infoHash) {
      const posting = byHash.get(infoHash)
      if (!posting) throw new Error(`No tracker has the torrent ${infoHash}`)
      return posting
    },
    searches: () => indexer.asked.filter(({ parameters }) => parameters.q).length,
    close: site.close,
  }
}
