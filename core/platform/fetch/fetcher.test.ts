import { brotliCompressSync, deflateRawSync, gzipSync } from 'node:zlib'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { startSite } from '../../../e2e/support/site'
import { startSocks } from '../../../e2e/support/socks'
import { accessSchema } from '../../../shared/model/feed'
import { newClosing } from '../closing'
import { MAX_INPUT_BYTES } from '../storage/read-input'
import { isPrivateName, lookupPublic } from './addresses'
import { Fetcher } from './fetcher'
import { HostQueue, PUBLIC_GAP_MS } from './host-queue'

let home
let other
let closing
let fetcher

beforeEach(async () => {
  ;[home, other] = await Promise.all([startSite(), startSite()])
  closing = newClosing()
  fetcher = new Fetcher(null, closing.signal)
})
afterEach(async () => {
  vi.unstubAllEnvs()
  closing.close()
  await Promise.all([fetcher.close(), home.close(), other.close()])
})

function get(url, { access = {}, feed = home.url('/feed'), ...rest } = {}) {
  return fetcher.fetch({ url, accept: '*/*', site: { url: feed, access: accessSchema.parse(access) }, ...rest })
}
const redirect = (status, location) => (_, response) => response.writeHead(status, { location }).end()

describe('secrets', () => {
  const access = { cookie: 'sid=abc', headers: { 'X-Key': 'k' }, username: 'me', password: 'pw', userAgent: 'Custom/1' }
  const sent = { cookie: 'sid=abc', 'x-key': 'k', authorization: `Basic ${btoa('me:pw')}`, 'user-agent': 'Custom/1' }

  beforeEach(() => {
    home.serve('/away', redirect(302, other.url('/file')))
    other.serve('/file', 'x')
  })

  test('go to the feed’s own origin, and not where it redirects', async () => {
    await get(home.url('/away'), { access })
    expect(home.requests[0].headers).toMatchObject(sent)
    expect(Object.keys(other.requests[0].headers)).not.toContainEqual(
      expect.stringMatching(/cookie|x-key|authorization/),
    )
  })

  test('go to a host that the user lists', async () => {
    await get(home.url('/away'), { access: { ...access, trustedHosts: [new URL(other.url('/')).host] } })
    expect(other.requests[0].headers).toMatchObject(sent)
  })

  test('in the address count as the feed’s login', async () => {
    await get(home.url('/away'), { feed: home.url('/feed').replace('//', '//me:p%40w@') })
    expect([home, other].map(({ requests }) => requests[0].headers.authorization)).toEqual([
      `Basic ${btoa('me:p@w')}`,
      undefined,
    ])
  })
})

describe('cookies', () => {
  const gate = (cookie) => (request, response) =>
    request.headers.cookie?.includes(cookie)
      ? response.end('in')
      : response.writeHead(302, { location: request.url, 'set-cookie': [`${cookie}; Path=/`, 'theme=dark'] }).end()
  const sentTo = (site) => site.requests.map(({ headers }) => headers.cookie)

  test('that a redirect sets go to the next hop and the feed’s later requests, and to no other feed or origin', async () => {
    home.serve('/feed', gate('seen=1'))
    home.serve('/away', redirect(302, other.url('/file')))
    other.serve('/file', 'x')
    const access = { cookie: 'uid=7' }
    expect(String((await get(home.url('/feed'), { access })).bytes)).toBe('in')
    await get(home.url('/away'), { access })
    await get(home.url('/away'), { access, feed: home.url('/another-feed') })
    expect(sentTo(home)).toEqual(['uid=7', 'uid=7; seen=1; theme=dark', 'uid=7; seen=1; theme=dark', 'uid=7'])
    expect(sentTo(other)).toEqual([undefined, undefined])
  })

  test('of another origin last for one request, and never reach the feed’s', async () => {
    other.serve('/file', gate('seen=1'))
    home.serve('/feed', 'x')
    for (const url of [other.url('/file'), home.url('/feed'), other.url('/file')]) await get(url)
    expect(sentTo(other)).toEqual([undefined, 'seen=1; theme=dark', undefined, 'seen=1; theme=dark'])
    expect(sentTo(home)).toEqual([undefined])
  })

  test('replace one of the user’s only in the request that set them', async () => {
    home.serve('/feed', gate('sid=guest'))
    await get(home.url('/feed'), { access: { cookie: 'sid=mine' } })
    home.serve('/feed', 'x')
    await get(home.url('/feed'), { access: { cookie: 'sid=mine' } })
    expect(sentTo(home)).toEqual(['sid=mine', 'sid=guest; theme=dark', 'sid=mine; theme=dark'])
  })
})

describe('a feed on a public host', () => {
  // It is reached through a proxy on loopback, so that no name is looked up and nothing leaves this machine.
  const asPublic = () => ({ feed: 'http://public.test/feed', access: { proxy: other.url('/') } })

  test('cannot lead to loopback, by link or by redirect', async () => {
    other.serve('/feed', redirect(302, home.url('/admin')))
    await expect(get(home.url('/admin'), asPublic())).rejects.toThrow(/private address/)
    await expect(get(home.url('/admin').replace('127.0.0.1', 'localhost'), asPublic())).rejects.toThrow(
      /private address/,
    )
    expect([...home.requests, ...other.requests]).toEqual([])
  })

  test('cannot name a local file', () => expect(get('file:///etc/hostname', asPublic())).rejects.toThrow(/only http/))

  test('cannot use a name that resolves to loopback', async () => {
    const error = await new Promise((done) => lookupPublic('localhost', { all: true }, done))
    expect(error.message).toMatch(/private address/)
  })

  test('is told from a private one by its address', () => {
    expect(
      ['10.1.2.3', '192.168.0.9', '[::1]', '[::ffff:7f00:1]', '[fd00::1]', '0.0.0.0', 'a.localhost.'].filter(
        isPrivateName,
      ),
    ).toHaveLength(7)
    expect(['93.184.216.34', '[2606:2800::1]', 'example.org'].filter(isPrivateName)).toEqual([])
  })
})

describe('proxies', () => {
  const throughProxy = async (proxy) => {
    home.serve('/feed', 'through')
    const url = home.url('/feed').replace('127.0.0.1', 'tracker.test')
    return String((await get(url, { feed: url, access: { proxy } })).bytes)
  }

  test('SOCKS5 is handed the name to resolve, and may take its time', async () => {
    const socks = await startSocks({ delayMs: 5500 })
    expect(await throughProxy(`socks5h://${socks.host}`)).toBe('through')
    expect(socks.names).toEqual(['tracker.test'])
  })

  test.each(['p@ss+w/rd', 'p%40ss%2Bw%2Frd'])('the password %s arrives as it is meant', async (password) => {
    const socks = await startSocks()
    expect(await throughProxy(`socks5://me:${password}@${socks.host}`)).toBe('through')
    expect(socks.logins).toEqual(['me:p@ss+w/rd'])
    await throughProxy(other.url('/').replace('//', `//me:${password}@`)).catch(() => {})
    expect(other.requests[0].headers['proxy-authorization']).toBe(`Basic ${btoa('me:p@ss+w/rd')}`)
  })

  test('the usual variables are followed', async () => {
    vi.stubEnv('http_proxy', other.url('/'))
    home.serve('/feed', 'direct')
    await expect(get(home.url('/feed'))).rejects.toThrow(/404/)
    expect(other.requests).toMatchObject([{ path: home.url('/feed') }])
    vi.stubEnv('no_proxy', '127.0.0.1')
    expect(String((await get(home.url('/feed'))).bytes)).toBe('direct')
  })
})

describe('answers', () => {
  test.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
  ])('%s is undone', async (encoding, compress) => {
    home.serve('/feed', compress('plain'), { 'content-encoding': encoding })
    expect(String((await get(home.url('/feed'))).bytes)).toBe('plain')
  })

  test.each([
    [
      'a bomb',
      (_, response) =>
        response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(MAX_INPUT_BYTES + 1))),
      /limit of 32 MB/,
    ],
    [
      'a short body',
      (_, response) => response.writeHead(200, { 'content-length': 99 }).write('x', () => response.destroy()),
      /cut off/,
    ],
    ['a loop', redirect(302, '/feed'), /redirected more than 10/],
    [
      'a challenge',
      (_, response) => response.writeHead(403).end('<title>Just a moment...</title>'),
      /403: .*bot check/,
    ],
    [
      'an indexer’s error',
      (_, response) => response.writeHead(401).end('<error code="100" description="Bad key"/>'),
      /401: .*Bad key/,
    ],
  ])('%s is named', async (_, answer, message) => {
    home.serve('/feed', answer)
    await expect(get(home.url('/feed'))).rejects.toThrow(message)
  })

  test.each([
    ['never answers', () => {}],
    ['never ends', (_, response) => response.write('x')],
  ])('a server that %s times out', async (_, answer) => {
    home.serve('/feed', answer)
    await expect(get(home.url('/feed'), { timeoutMs: 200 })).rejects.toThrow(/timed out/)
  })

  test('a server that sends raw deflate whenever it may is read', async () => {
    home.serve('/feed', ({ headers }, response) =>
      headers['accept-encoding'].includes('deflate')
        ? response.writeHead(200, { 'content-encoding': 'deflate' }).end(deflateRawSync('plain'))
        : response.end('plain'),
    )
    expect(String((await get(home.url('/feed'))).bytes)).toBe('plain')
  })

  test('a redirect may end at a magnet', async () => {
    home.serve('/get', redirect(302, 'magnet:?xt=urn:btih:abc'))
    expect((await get(home.url('/get'))).url).toBe('magnet:?xt=urn:btih:abc')
  })
})

describe('manners', () => {
  test('a host that allows one request at a time and sends Retry-After serves all twenty', async () => {
    let isBusy = false
    home.serve('/feed', (_, response) => {
      if (isBusy) return void response.writeHead(429, { 'retry-after': '1' }).end()
      isBusy = true
      setTimeout(() => {
        isBusy = false
        response.end('ok')
      }, 20)
    })
    const answers = await Promise.all(Array.from({ length: 20 }, (_, n) => get(home.url(`/feed?${n}`))))
    expect(answers.map(({ status }) => status)).toEqual(Array(20).fill(200))
  })

  test('a long Retry-After pauses that host alone', async () => {
    home.serve('/feed', (_, response) =>
      response.writeHead(503, { 'retry-after': new Date(Date.now() + 600_000).toUTCString() }).end(),
    )
    other.serve('/feed', 'ok')
    await expect(get(home.url('/feed'))).rejects.toThrow(/503/)
    await expect(get(home.url('/other'))).rejects.toThrow(/asked Weir to wait 10 min/)
    expect(home.requests).toHaveLength(1)
    expect((await get(other.url('/feed'))).status).toBe(200)
  })

  test('requests that hang do not hold up the next at a near host', async () => {
    home.serve('/hang', () => {})
    home.serve('/feed', 'ok')
    for (let n = 0; n < 6; n++) get(home.url('/hang')).catch(() => {})
    expect((await get(home.url('/feed'))).status).toBe(200)
  })

  test('a public host gets one request at a time, with a gap', async () => {
    const queue = new HostQueue(false)
    const { signal } = new AbortController()
    const ask = () => queue.run(async () => performance.now(), signal)
    const [first, second] = await Promise.all([ask(), ask()])
    expect(second - first).toBeGreaterThanOrEqual(PUBLIC_GAP_MS)
  })
})
