import { WeirError } from '../../../../shared/util/errors'
import type { SocksProxy } from '../../../../shared/util/proxy'
import { SECOND } from '../../../../shared/util/units'
import { withDeadline } from '../../../platform/abortable'
import { explain } from '../../../platform/fetch/failures'
import { Exit } from '../process/network/exit'
import { connectToProxy } from '../process/network/socks'
import type { Binding } from '../protocol'

const CHECK_MS = 8 * SECOND
const SOCKS5 = 5
const NO_LOGIN = 0
const PASSWORD_LOGIN = 2

function withLength(text: string): number[] {
  const bytes = Buffer.from(text)
  return [bytes.length, ...bytes]
}

/** Greets and logs in, and goes no further. The `socks` package can only do that on the way to some destination. */
async function logIn(exit: Exit, proxy: SocksProxy, signal: AbortSignal): Promise<void> {
  const socket = await connectToProxy(exit, proxy, signal)
  signal.addEventListener('abort', () => socket.destroy())
  const chunks = socket[Symbol.asyncIterator]()
  async function ask(bytes: number[]): Promise<number[]> {
    socket.write(Buffer.from(bytes))
    const answer: number[] = []
    while (answer.length < 2) {
      const { value, done } = await chunks.next()
      if (done) throw new WeirError('it does not answer as a SOCKS5 proxy')
      answer.push(...value.subarray(0, 2))
    }
    return answer
  }

  try {
    const hasLogin = Boolean(proxy.user || proxy.password)
    const [version, method] = await ask(hasLogin ? [SOCKS5, 2, NO_LOGIN, PASSWORD_LOGIN] : [SOCKS5, 1, NO_LOGIN])
    if (version !== SOCKS5) throw new WeirError('it does not answer as a SOCKS5 proxy')
    if (method === NO_LOGIN) return
    if (!hasLogin) throw new WeirError('it wants a user name and a password')
    const isAccepted =
      method === PASSWORD_LOGIN && (await ask([1, ...withLength(proxy.user), ...withLength(proxy.password)]))[1] === 0
    if (!isAccepted) throw new WeirError('it refuses the user name or the password')
  } finally {
    socket.destroy()
  }
}

/** A sentence that says why the proxy cannot be used. Null if it can. */
export function checkProxy(proxy: SocksProxy, binding: Binding | null, signal: AbortSignal): Promise<string | null> {
  const attempt = (): Promise<void> =>
    withDeadline(CHECK_MS, signal, (limited) => logIn(new Exit(binding), proxy, limited))
  // Tried twice, since one lost connection is no reason to stop every transfer.
  return attempt()
    .catch(attempt)
    .then(
      () => null,
      (error) =>
        `The proxy ${proxy.host}:${proxy.port} cannot be used: ${explain(error).message}. Transfers resume when it can`,
    )
}
