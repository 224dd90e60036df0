import fc from 'fast-check'
import { expect, test } from 'vitest'
import { maskSecrets, maskUrl } from './secrets'

test.each([
  ['a UUID', '3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c'],
  ['base64url', 'Zk3-pQ9_xT7vLm2Rb8-WnYc'],
  ['base64url with a long stretch', 'aB-Zk3pQ9xT7vLm2Rb8WnYc_u4'],
  ['escaped base64', 'Zk3%2BpQ9xT7v%2FLm2Rb8WnYc%3D%3D'],
  ['letters of both cases', 'kQwNeRtBaXoPmZuLvC'],
  ['small letters', 'kqwnhrtbaxopmzulvcgd'],
  ['32 letters that could be spoken', 'banelotirasupemodinakalurestomip'],
  ['hexadecimal', '0123456789abcdef0123456789abcdef'],
])('a key that is %s is masked, in a path or a query', (_, key) => {
  expect(maskUrl(`https://t.test/rss/${key}/tv.xml?x=${key}`)).toBe('https://t.test/rss/***/tv.xml?x=***')
  expect(maskSecrets(`Cannot read https://t.test/${key}.rss: gone`)).toBe('Cannot read https://t.test/***.rss: gone')
})

test('a key that looks like words is known by its neighbour', () => {
  expect(maskUrl('https://t.test/passkey/opensesame/tv')).toBe('https://t.test/passkey/***/tv')
  expect(maskUrl('udp://t.test:80/letmeintothetracker/announce')).toBe('udp://t.test:80/***/announce')
})

test.each([
  'how-to-keep-a-moss-garden-through-the-winter-of-2030',
  'Amber.Harbor.S01E03.1080p.WEB-DL.DDP5.1.H.264-GRP.torrent',
  'Amber_Harbor_S01E03_720p_BluRay_x264-DiMENSiON',
  'Amber%20Harbor%20Internationalization%201080p',
  'internationalization',
  'TheLongestNightAtAmberHarbor',
  'thelongestnightatamberharbor',
  'Geschwindigkeitsbegrenzung',
  'List_of_lighthouses_in_the_United_Kingdom',
])('%s is left as it is', (name) => expect(maskUrl(`https://t.test/${name}`)).toBe(`https://t.test/${name}`))

const SMALL = 'abcdefghijklmnopqrstuvwxyz'

test.each([
  [SMALL, 24],
  [SMALL + SMALL.toUpperCase(), 20],
  [`${SMALL}${SMALL.toUpperCase()}0123456789-_`, 22],
])('at least 97 in 100 random keys of %s, %d long, are masked whole', (alphabet, length) => {
  const key = fc.noBias(fc.string({ unit: fc.constantFrom(...alphabet), minLength: length, maxLength: length }))
  const shown = fc.sample(key, { numRuns: 2000, seed: 4 }).map((one) => maskUrl(`https://t.test/${one}`))
  expect(shown.filter((url) => url !== 'https://t.test/***').length).toBeLessThan(60)
})

test('a magnet keeps only its hash, wherever its trackers stand', () => {
  const hash = `xt=urn:btih:${'a1'.repeat(20)}`
  const tracker = 'tr=https%3A%2F%2Ft.test%2Fsesame%2Fannounce'
  expect(maskUrl(`magnet:?${tracker}&${hash}&dn=Moss`)).toBe(`magnet:?${hash}`)
  expect(maskSecrets(`“magnet:?${hash}&${tracker}” failed`)).toBe(`“magnet:?${hash}” failed`)
})
