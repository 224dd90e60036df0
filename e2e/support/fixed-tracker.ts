import bencode from 'bencode'
import { listenOnLoopback } from './loopback'

export interface FixedTracker {
  url: string
  /** The loopback ports that it lists, whoever announces. */
  ports: number[]
  /** The port that Weir last announced. */
  weirPort(): number | undefined
  close(): Promise<void>
}

/** A tracker that lists just the peers that a test names, so that who calls whom is known. */
export async function startFixedTracker(ports: number[] = []): Promise<FixedTracker> {
  let weirPort: number | undefined
  const server = await listenOnLoopback(({ url = '', headers }, response) => {
    const isWeir = headers['user-agent']?.startsWith('Weir')
    if (isWeir) weirPort = Number(/[?&]port=(\d+)/.exec(url)?.[1])
    const peers = Buffer.from((isWeir ? ports : []).flatMap((port) => [127, 0, 0, 1, port >> 8, port & 0xff]))
    response.end(bencode.encode({ interval: 1800, peers }))
  })
  return { url: `${server.origin}/announce`, ports, weirPort: () => weirPort, close: server.close }
}
