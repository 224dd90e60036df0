import bencode from 'bencode'

/** The decoder's own state and steps. Its version is pinned. */
interface Decoder {
  position: number
  buffer(): unknown
}

/**
 * Makes the decoder that WebTorrent's extensions share refuse a string of negative length. Otherwise ten bytes from a
 * peer would keep it reading the same string until the memory is full.
 */
export function repairBencode(): void {
  const decoder = bencode.decode as unknown as Decoder
  const readString = decoder.buffer
  decoder.buffer = () => {
    const start = decoder.position
    const value = readString()
    if (decoder.position <= start) throw new RangeError('A string has a negative length')
    return value
  }
}
