import bencode from 'bencode'

const [DICTIONARY, LIST, INTEGER, END, COLON] = Buffer.from('dlie:')
const MAX_NESTING = 200

/** Where the bencoded value at `start` ends. */
function endOfValue(bytes: Buffer, start: number): number {
  let [at, depth] = [start, 0]
  do {
    const kind = bytes[at]
    if (kind === DICTIONARY || kind === LIST || (kind === END && depth > 0)) {
      depth += kind === END ? -1 : 1
      at++
    } else if (kind === INTEGER) at = bytes.indexOf(END as number, at) + 1 || Number.NaN
    else {
      const colon = bytes.indexOf(COLON as number, at)
      const digits = colon > at && colon - at < 12 ? bytes.toString('latin1', at, colon) : ''
      at = /^\d+$/.test(digits) ? colon + 1 + Number(digits) : Number.NaN
    }
    if (!(at <= bytes.length) || depth > MAX_NESTING) throw new RangeError('it is not bencoded')
  } while (depth > 0)
  return at
}

/**
 * A .torrent file's `info` as it was written, and its other fields decoded. The info-hash is that of these very bytes:
 * encoding them again would sort keys that some makers leave unsorted.
 */
export function splitTorrent(torrent: Uint8Array): { info: Buffer; fields: Record<string, unknown> } {
  const bytes = Buffer.from(torrent.buffer, torrent.byteOffset, torrent.length)
  const values = new Map<string, Buffer>()
  if (bytes[0] !== DICTIONARY) throw new RangeError('it is not a dictionary')
  for (let at = 1; bytes[at] !== END; ) {
    const keyEnd = endOfValue(bytes, at)
    const key = bytes.toString('latin1', bytes.indexOf(COLON as number, at) + 1, keyEnd)
    at = endOfValue(bytes, keyEnd)
    if (!values.has(key)) values.set(key, bytes.subarray(keyEnd, at))
  }
  const info = values.get('info')
  if (!info) throw new RangeError('it has no info')
  const used = ['announce', 'announce-list', 'url-list', 'encoding'].filter((key) => values.has(key))
  return { info, fields: Object.fromEntries(used.map((key) => [key, bencode.decode(values.get(key) as Buffer)])) }
}

/** A .torrent file around an `info` that must stay as it is. */
export function buildTorrent(info: Uint8Array, tiers: string[][], webSeeds: string[], encoding?: string): Buffer {
  const before = bencode.encode({
    announce: tiers[0]?.[0],
    'announce-list': tiers.length > 0 ? tiers : undefined,
    encoding,
  })
  const after = bencode.encode({ 'url-list': webSeeds.length > 0 ? webSeeds : undefined })
  return Buffer.concat([before.subarray(0, -1), Buffer.from('4:info'), info, after.subarray(1)])
}
