import { Duplex } from 'node:stream'
import type { Connection } from 'utp-native'
import { MIB } from '../../../../../shared/util/units'

/** The library cannot slow a sender down, so one that sends far more than is read is dropped. */
const MAX_UNREAD = 32 * MIB

/** Wraps a µTP connection in a modern stream. The library's own emits `close` only once the peer has agreed. */
export function utpStream(connection: Connection): Duplex {
  const stream = new Duplex({
    allowHalfOpen: false,
    read() {},
    writev(chunks, done) {
      const data = Buffer.concat(chunks.map(({ chunk }) => chunk))
      // The library never finishes an empty write.
      if (data.length > 0) connection.write(data, done)
      else done()
    },
    final(done) {
      connection.end()
      done()
    },
    destroy(error, done) {
      connection.destroy()
      done(error)
    },
  })
  connection.on('data', (data: Buffer) => {
    if (stream.readableLength > MAX_UNREAD) stream.destroy(new Error('The peer sends more than was asked for'))
    else stream.push(data)
  })
  let hasEnded = false
  connection.on('end', () => {
    hasEnded = true
    stream.push(null)
  })
  connection.on('error', (error) => stream.destroy(error))
  connection.on('close', () => (hasEnded && stream.writableLength === 0) || stream.destroy())
  return stream.on('error', () => {})
}
