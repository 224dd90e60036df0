import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { itemOf, startCore } from '../../../e2e/support/core'
import { fakeMagnet } from '../../../e2e/support/feed-xml'
import { makeProfile } from '../../../e2e/support/profile'
import { startStandIn } from '../../../e2e/support/qbittorrent-stand-in'
import { PASSWORD, USER } from '../../../e2e/support/real-clients'
import { startSite } from '../../../e2e/support/site'
import { bytes, makeTorrent } from '../../../e2e/support/torrent'
import { CLIENT_TYPES } from '../../../shared/model/client'
import { InputError } from '../../../shared/util/errors'
import { DAY, HOUR } from '../../../shared/util/units'
import { tidyClient } from './client-store'

async function stage(version: '5.0' | '5.2' = '5.2', changes = {}, rule = {}) {
  const [core, box] = await Promise.all([startCore(), startStandIn(version)])
  onTestFinished(box.close)
  await core.call('clients.add', { client: { ...box.draft, ...changes } })
  const { id: ruleId } = await core.addRule({ client: 'box', ...rule })
  const logins = () => box.requests.filter((path) => path === 'auth/login').length
  return { core, box, ruleId, logins, list: () => core.call('transfers.list', {}) }
}

describe.each(['5.0', '5.2'] as const)('qBittorrent %s', (version) => {
  test('signs in, adds stopped, starts, stops and removes, and renews its session', async () => {
    const { core, box, list, logins } = await stage(version, {}, { start: 'paused' })
    await core.addFeed(['Amber'])
    const [{ infoHash, state }] = await list()
    expect(state).toBe('paused')
    box.endSessions()
    await core.call('transfers.resume', { infoHash })
    expect(await list()).toMatchObject([{ state: 'downloading' }])
    await core.call('transfers.pause', { infoHash })
    expect(await list()).toMatchObject([{ state: 'paused' }])
    await core.call('transfers.remove', { infoHash, deleteFiles: false })
    expect([box.torrents.size, logins()]).toEqual([0, 2])
  })

  test('a wrong password is tried once, across takes and restarts', async () => {
    const { core, logins } = await stage(version, { password: 'wrong' })
    await core.addFeed(['Amber', 'Reef', 'Salt'])
    await core.restart()
    await core.refresh(['Tide', 'Amber', 'Reef', 'Salt'])
    await core.passTime(DAY)
    expect([logins(), await core.added()]).toEqual([1, []])
    await expect(core.call('clients.test', { name: 'box' })).rejects.toThrow('refused the user name or password')
    await core.call('clients.edit', { name: 'box', changes: { name: 'chest', password: PASSWORD } })
    await core.call('rules.settled', {})
    expect(await core.added()).toHaveLength(4)
  })
})

test('a poll is one request, none without transfers, and none after the password is refused', async () => {
  const { core, box, list } = await stage()
  await list()
  expect(box.requests).toEqual([])
  await core.addFeed(['Amber', 'Reef', 'Salt'])
  box.requests.length = 0
  await list()
  expect(box.requests.splice(0)).toEqual(['torrents/info'])
  await core.call('clients.edit', { name: 'box', changes: { password: 'wrong' } })
  await list()
  await core.restart()
  expect((await list())[0]).toMatchObject({ state: 'error', message: expect.stringContaining('password') })
  expect(box.requests).toEqual(['auth/login'])
})

test('an add whose answer is lost is finished later, and is not taken for a duplicate', async () => {
  const { core, box } = await stage()
  box.loseNextAnswer()
  await core.addFeed(['Amber'])
  await core.restart()
  await core.passTime(3 * DAY)
  expect(await core.added()).toEqual(['Amber'])
  expect(core.weir.services.transferStore.all()).toMatchObject([{ wasThere: false, isHeld: true }])
})

test('a magnet that was handed over but not written down is still started after a restart', async () => {
  const { core } = await stage()
  core.weir.services.transferStore.add = () => Promise.reject(new Error('The power went'))
  await core.addFeed(['Amber'])
  await core.restart()
  await core.passTime(HOUR)
  expect(await core.added()).toEqual(['Amber'])
  expect(core.weir.services.transferStore.all()).toMatchObject([{ wasThere: false, isHeld: true }])
  expect(core.weir.services.clientStore.all).toMatchObject([{ sending: [] }])
})

test('names are checked, a rename is followed, and a client in use stays', async () => {
  const { core, box, ruleId, list } = await stage()
  await expect(core.addRule({ client: 'nope' })).rejects.toThrow('no client named')
  await expect(core.call('settings.set', { changes: { defaultClient: 'nope' } })).rejects.toThrow('no client named')
  for (const name of ['BOX', 'built-in', ' '])
    await expect(core.call('clients.add', { client: { ...box.draft, name } })).rejects.toThrow(InputError)
  await core.call('settings.set', { changes: { defaultClient: 'box' } })
  await core.addFeed(['Amber'])
  await core.call('clients.edit', { name: 'box', changes: { name: 'chest' } })
  await core.restart()
  expect(await list()).toMatchObject([{ client: 'chest', state: 'downloading' }])

  const remove = () => core.call('clients.remove', { name: 'chest' })
  await expect(remove()).rejects.toThrow('is the default')
  await core.call('settings.set', { changes: { defaultClient: null } })
  await expect(remove()).rejects.toThrow('Rules send to')
  await core.call('rules.remove', { ids: [ruleId] })
  await remove()
  const [{ id }] = (await core.call('history.page', {})).rows
  expect(await core.call('history.again', { id })).toMatchObject({ status: 'failed' })
  expect([await list(), box.torrents.size]).toEqual([[], 1])
})

test('a watch folder that is missing is waited for, and nothing in it is overwritten', async () => {
  const core = await startCore()
  const folder = join(core.profile.dir, 'watch me')
  await core.call('clients.add', { client: { name: 'drop', type: 'folder', url: pathToFileURL(folder).href } })
  await core.addRule({ client: 'drop' })
  const { torrent } = makeTorrent('../Amber', bytes(1000))
  core.site.serve('/a.torrent', torrent)
  await core.addFeed([{ title: 'Amber', guid: 'a', torrent: core.site.url('/a.torrent') }, 'Reef'])
  await expect(core.call('clients.test', { name: 'drop' })).rejects.toThrow('no such file or folder')

  await mkdir(folder)
  await writeFile(join(folder, '_Amber.torrent'), 'another')
  await core.call('clients.test', { name: 'drop' })
  await core.call('rules.settled', {})
  const names = await readdir(folder)
  const read = (name) => readFile(join(folder, name))
  expect(names).toHaveLength(3)
  expect(String(await read('_Amber.torrent'))).toBe('another')
  expect(await read('_Amber (2).torrent')).toEqual(torrent)
  expect(String(await read(names.find((name) => name.endsWith('.magnet'))))).toBe(itemOf('Reef').torrent)
  expect(await core.call('transfers.list', {})).toMatchObject([{ state: 'sent' }, { state: 'sent' }])
})

test('a watch folder and a client that is gone refuse what they cannot do, and delete nothing', async () => {
  const core = await startCore()
  await core.call('clients.add', { client: { name: 'drop', type: 'folder', url: core.profile.downloadDir } })
  await core.addRule({ client: 'drop' })
  await core.addFeed(['Amber', 'Reef'])
  const [dropped, orphan] = core.weir.services.transferStore.all()
  orphan.client = 'gone'
  for (const [{ infoHash }, refusal] of [
    [dropped, 'watch folder'],
    [orphan, 'no client named'],
  ]) {
    await expect(core.call('transfers.recheck', { infoHash })).rejects.toThrow(refusal)
    await expect(core.call('transfers.move', { infoHash, folder: core.profile.dir })).rejects.toThrow(refusal)
    await expect(core.call('transfers.chooseFiles', { infoHash, want: [0] })).rejects.toThrow(refusal)
    expect(await core.call('transfers.remove', { infoHash, deleteFiles: true })).toMatchObject({
      deleted: [],
      stayed: [{ path: null }],
    })
  }
  expect(await readdir(core.profile.downloadDir)).toHaveLength(2)
})

test('the command keeps the password to one private file, and uses no proxy', async () => {
  const [profile, box, proxy] = await Promise.all([makeProfile(), startStandIn('5.2'), startSite()])
  onTestFinished(async () => {
    vi.unstubAllEnvs()
    await Promise.all([profile.close(), box.close(), proxy.close()])
  })
  const environment = { WEIR_CLIENT_PASSWORD: PASSWORD, http_proxy: proxy.url(''), no_proxy: '', NO_PROXY: '' }
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value)
  const printed = [
    await profile.json('client', 'add', 'box', '--type', 'qbittorrent', '--url', box.draft.url, '--user', USER),
    await profile.json('client', 'test', 'box'),
    await profile.json('client', 'default', 'box'),
    await profile.json('transfer', 'add', fakeMagnet(1)),
    await profile.json('client', 'list'),
    await profile.json('config', 'get'),
  ]
  expect(await profile.json('transfer', 'list')).toMatchObject([{ client: 'box', state: 'downloading' }])
  expect((await profile.weir('rule', 'add', 'Amber', '--client', 'nope')).code).toBe(2)
  expect(JSON.stringify(printed)).not.toContain(PASSWORD)
  expect(proxy.requests).toEqual([])

  const holders = []
  for (const name of await readdir(profile.configDir, { recursive: true })) {
    const path = join(profile.configDir, name)
    const text = await readFile(path, 'utf8').catch(() => '')
    if (text.includes(PASSWORD)) holders.push(`${name} ${((await stat(path)).mode & 0o777).toString(8)}`)
  }
  expect(holders.sort()).toEqual(['clients.json 600', 'clients.json.bak 600'])
})

test('any address is refused plainly, or reads back as itself', () => {
  const urls = fc.oneof(
    fc.string(),
    fc.webUrl(),
    fc.string().map((text) => `file:///${text}`),
  )
  const property = fc.property(fc.constantFrom(...CLIENT_TYPES), urls, (type, url) => {
    let tidy
    try {
      tidy = tidyClient({ name: 'box', type, url, user: '', password: '' })
    } catch (error) {
      return error instanceof InputError
    }
    return tidyClient(tidy).url === tidy.url
  })
  fc.assert(property, { seed: 7, numRuns: 500 })
})
