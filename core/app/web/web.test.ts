import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import fc from 'fast-check'
import { Agent, request } from 'undici'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { startSecureSite } from '../../../e2e/support/secure-site'
import { PAGE_POLICY } from '../../../shared/api/page'
import { MAX_UPLOAD_BYTES } from '../../../shared/model/web'
import { DAY, MINUTE } from '../../../shared/util/units'
import { GuessThrottle } from './guess-throttle'

const PASSWORD = 'marée basse à neuf'

async function startWeb(changes = {}) {
  const core = await startCore()
  await core.call('web.setPassword', { password: PASSWORD })
  await core.call('settings.set', { changes })
  const serve = () => core.weir.web.force({ port: 0 })
  await serve()
  const origin = async () =>
    `http://${(await core.call('log.list', {})).findLast(({ message }) => message.includes('is at')).message.split('/')[2]}`
  async function ask(path, { method = 'POST', body = undefined, ...headers } = {}) {
    const base = await origin()
    const answer = await request(base + path, { method, body, reset: true, headers: { origin: base, ...headers } })
    return { status: answer.statusCode, headers: answer.headers, text: await answer.body.text() }
  }
  const guess = (password) => ask('/session', { body: JSON.stringify({ password }) })
  return {
    core,
    ask,
    guess,
    origin,
    serve,
    signIn: async (password = PASSWORD) => String((await guess(password)).headers['set-cookie']).split(';')[0],
    statusWith: async (cookie, headers = {}) =>
      (await ask('/api/calls/feeds.list', { body: '{}', cookie, ...headers })).status,
  }
}

const moveClock = (by) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + by, shouldAdvanceTime: true })

test('nothing is served without a password, and a short one is refused', async () => {
  const core = await startCore()
  await expect(core.weir.web.force({ port: 0 })).rejects.toThrow('needs a password')
  await expect(core.call('web.setPassword', { password: 'short' })).rejects.toThrow('at least 8')
  expect(await core.call('web.status', {})).toMatchObject({ url: null, hasPassword: false })
  await core.call('web.setPassword', { password: PASSWORD })
  expect((await core.call('web.status', {})).url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/)
})

test('only the page is given before signing in, and neither the password nor the cookie is stored', async () => {
  const { core, ask, guess, signIn, statusWith } = await startWeb()
  const page = await ask('/', { method: 'GET' })
  expect([page.status, page.headers['content-security-policy']]).toEqual([200, PAGE_POLICY])
  expect((await ask('/', { method: 'GET', 'if-none-match': page.headers.etag })).status).toBe(304)
  expect((await ask('/api/events', { method: 'GET' })).status).toBe(401)
  expect((await ask('/api/uploads', { body: 'x' })).status).toBe(401)
  expect((await ask('/%2e%2e/weir.js', { method: 'GET' })).status).toBe(404)
  expect((await ask('/session', { body: '{' })).status).toBe(400)
  expect(await guess('marée basse')).toMatchObject({
    status: 401,
    headers: expect.not.objectContaining({ 'set-cookie': expect.anything() }),
  })

  const cookie = await signIn(PASSWORD.normalize('NFD'))
  expect([await statusWith(cookie), await statusWith(`${cookie}0`), await statusWith('')]).toEqual([200, 401, 401])
  const stored = await readFile(join(core.profile.configDir, 'web.json'), 'utf8')
  for (const secret of ['basse', cookie.split('=')[1]]) expect(stored).not.toContain(secret)
})

test('a session survives a restart, and ends with the password, on request, unused or old', async () => {
  const { core, ask, serve, signIn, statusWith } = await startWeb()
  const [kept, ended, left, unused] = [await signIn(), await signIn(), await signIn(), await signIn()]
  const { sessionId } = JSON.parse((await ask('/session', { method: 'GET', cookie: ended })).text)
  await core.call('web.endSessions', { id: sessionId })
  await ask('/session', { method: 'DELETE', cookie: left })
  await core.restart()
  await core.weir.services.signIns.ensurePassword(PASSWORD)
  await serve()
  expect([await statusWith(kept), await statusWith(ended), await statusWith(left)]).toEqual([200, 401, 401])

  for (let days = 20; days <= 380; days += 20) {
    moveClock(20 * DAY)
    expect(await statusWith(kept), `after ${days} days`).toBe(days < 365 ? 200 : 401)
    if (days === 40) expect(await statusWith(unused)).toBe(401)
  }
  const last = await signIn()
  await core.call('web.setPassword', { password: 'something else' })
  expect(await statusWith(last)).toBe(401)
})

test('the events of a session stop when it ends', async () => {
  const { core, origin, signIn } = await startWeb()
  const events = await fetch(`${await origin()}/api/events`, { headers: { cookie: await signIn() } })
  await core.call('web.endSessions', {})
  core.weir.services.log.info('after the end')
  expect(await events.text()).not.toContain('after the end')
})

test('a restore brings back neither an old password nor an ended session', async () => {
  const { core, serve, guess, signIn, statusWith } = await startWeb()
  const [cookie, path] = [await signIn(), join(core.profile.dir, 'backup.tar.gz')]
  await core.call('backups.save', { path })
  await core.call('web.setPassword', { password: 'something else' })
  await core.call('backups.restore', { path })
  await serve()
  expect([await statusWith(cookie), (await guess(PASSWORD)).status]).toEqual([401, 401])
  expect(await statusWith(await signIn('something else'))).toBe(200)
})

test('guesses that come together are throttled, and those who are signed in go on', async () => {
  const { guess, signIn, statusWith } = await startWeb()
  const cookie = await signIn()
  vi.useFakeTimers({ toFake: ['Date'] })
  const answers = await Promise.all(Array.from({ length: 20 }, (_, number) => guess(`guess ${number}`)))
  expect(answers.filter(({ status }) => status === 401)).toHaveLength(5)
  expect(await guess(PASSWORD)).toMatchObject({ status: 429, text: expect.stringContaining('Try again in 2 s') })
  expect(await statusWith(cookie)).toBe(200)
  moveClock(MINUTE)
  expect((await guess(PASSWORD)).status).toBe(204)
})

test('however guesses are spread over addresses and time, few get through', () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  const guesses = fc.array(fc.tuple(fc.nat(200), fc.nat(2000)), { minLength: 200, maxLength: 600 })
  fc.assert(
    fc.property(guesses, (steps) => {
      const [throttle, start] = [new GuessThrottle(), Date.now()]
      const admitted = steps.filter(([address, pause]) => {
        vi.setSystemTime(Date.now() + pause)
        return throttle.admit(String(address)) === 0
      })
      expect(admitted.length).toBeLessThanOrEqual(33 + (Date.now() - start) / 10_000)
    }),
    { seed: 1, numRuns: 20 },
  )
})

test('other origins and unknown names are refused, and bodies are limited', async () => {
  const { ask, origin, signIn, statusWith } = await startWeb({ webAddress: 'https://NAS.test/weir' })
  const cookie = await signIn()
  for (const other of ['http://other.test', 'null', 'http://nas.test', `${await origin()}0`, undefined])
    expect(await statusWith(cookie, { origin: other }), other).toBe(403)
  expect(await statusWith(cookie, { host: 'other.test', origin: 'http://other.test' })).toBe(403)
  expect((await ask('/', { method: 'GET', host: 'other.test', origin: undefined })).text).toContain('webAddress')
  expect(await statusWith(cookie, { origin: 'https://nas.test' })).toBe(200)
  expect(await statusWith(cookie, { host: 'nas.test:81', origin: 'http://nas.test:81' })).toBe(200)
  expect((await ask('/weir', { method: 'GET' })).headers.location).toBe('/weir/')

  expect((await ask('/session', { body: ' '.repeat(10_000) })).status).toBe(413)
  expect((await ask('/api/uploads', { cookie, body: Buffer.alloc(MAX_UPLOAD_BYTES + 1) })).status).toBe(413)
  expect((await ask('/api/uploads?name=../../machine.json', { cookie, body: 'x' })).text).toMatch(/^upload:\w+\/[^/]+$/)
})

test('with a certificate it speaks HTTPS, and says what is wrong with a bad one', async () => {
  const { core } = await startWeb()
  const site = await startSecureSite(core.profile.dir, () => {})
  site.close()
  const [webCertificate, webKey] = [site.certificatePath, site.certificatePath.replace(/pem$/, 'key')]
  const set = (changes) => core.call('settings.set', { changes })
  await expect(set({ webCertificate })).rejects.toThrow('both a certificate and its key')
  await writeFile(join(core.profile.dir, 'empty.key'), 'not a key')
  await expect(set({ webKey: join(core.profile.dir, 'empty.key') })).rejects.toThrow('in PEM form')
  expect((await core.call('web.status', {})).url).toBeNull()

  await set({ webKey })
  const { url } = await core.call('web.status', {})
  const dispatcher = new Agent({ connect: { ca: await readFile(webCertificate) } })
  onTestFinished(() => dispatcher.destroy())
  const body = JSON.stringify({ password: PASSWORD })
  const { headers } = await request(`${url}session`, {
    method: 'POST',
    body,
    headers: { origin: url.slice(0, -1) },
    dispatcher,
  })
  expect(headers['set-cookie']).toContain('Secure')
})

test('a browser can sign in while nothing can be saved', async () => {
  const { core, signIn, statusWith } = await startWeb()
  const path = join(core.profile.configDir, 'web.json')
  await rm(path)
  await mkdir(join(path, 'in the way'), { recursive: true })
  expect(await statusWith(await signIn())).toBe(200)
})

test('a password loses its line ending, and one that could not be typed is refused', async () => {
  const { core, guess } = await startWeb()
  await core.call('web.setPassword', { password: ' high tide at ten \r' })
  expect((await guess(' high tide at ten ')).status).toBe(204)
  await expect(core.call('web.setPassword', { password: 'high tide\nat ten' })).rejects.toThrow('one line')
})

test('an IPv6 address may be written in brackets', async () => {
  const { core } = await startWeb({ webHost: '[::ffff:127.0.0.1]' })
  expect((await core.call('web.status', {})).url).toMatch(/^http:\/\/\[::ffff:127\.0\.0\.1\]:\d+\/$/)
})
