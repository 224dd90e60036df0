import type { Wire } from 'webtorrent'

/** The wire joins all that arrives to the unfinished message before it. Handed that message's end first, it copies only that. */
export function copyLess(wire: Wire): void {
  const write = wire._write.bind(wire)
  wire._write = (data, done) => {
    const missing = wire._bufferSize > 0 ? wire._parserSize - wire._bufferSize : 0
    if (missing <= 0 || missing >= data.length) write(data, done)
    else write(data.subarray(0, missing), () => write(data.subarray(missing), done))
  }
}
