import { matchesIn } from './pattern'
import { isTorrentLink, linkIn, linksIn, plainText, type Row, withAbsoluteLinks } from './row'

const ROW_END = /<\/(?:tr|li|article|item|entry)>/i
const MAX_ROW_LENGTH = 10_000

export function rowsByPattern(html: string, pattern: string, base: string): Row[] {
  const matches = [...matchesIn(html, pattern)]
  return matches.map(({ all, start, end }, index) => {
    const one = (name: string): string => all(name)[0] ?? ''
    // A size or a magnet often follows what the pattern spells out, in the same row.
    const following = html.slice(start, Math.min(matches[index + 1]?.start ?? html.length, end + MAX_ROW_LENGTH))
    const rowEnd = following.search(ROW_END)
    const row = following.slice(0, Math.max(end - start, rowEnd))
    const [link, named] = [linkIn(one('link'), base), linkIn(one('torrent'), base)]
    // A match that ran on from an earlier row holds that row's links too.
    const isOneRow = rowEnd < 0 || rowEnd >= end - start - '</article>'.length
    const beside = isOneRow && !(link && isTorrentLink(link)) ? linksIn(row, base).filter(isTorrentLink) : []
    return {
      link,
      title: plainText(one('title')),
      torrents: named ? [named] : beside,
      date: all('pubdate').join(' '),
      size: plainText(one('size')),
      seeders: plainText(one('seeders')),
      description: withAbsoluteLinks(one('description'), base),
      text: isOneRow ? plainText(row.replace(one('title'), '').replaceAll('<', ' <')) : '',
    }
  })
}
