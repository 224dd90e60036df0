import { lookup } from 'node:dns/promises'
import { isPrivateName } from '../../fetch/addresses'
import { distrust } from './guarded-fetch'

interface Addresses {
  announce: string[]
  urlList: string[]
  peerAddresses?: string[]
}

/** Whether it is public. One that is, is held to that from then on. */
async function admit(address: string): Promise<boolean> {
  const url = `http://${address.replace(/^\w+:\/\//, '')}`
  if (!URL.canParse(url)) return false
  const { hostname } = new URL(url)
  if (isPrivateName(hostname)) return false
  const found = await lookup(hostname, { all: true }).catch(() => [])
  if (found.some(({ address }) => isPrivateName(address))) return false
  distrust(hostname)
  return true
}

async function onlyPublic(addresses: string[]): Promise<string[]> {
  const verdicts = await Promise.all(addresses.map(admit))
  return addresses.filter((_, index) => verdicts[index])
}

/** Leaves out the trackers, web seeds and peers at private addresses, if the torrent came from a public feed. */
export async function reachable<Source extends Addresses>(source: Source, publicOnly: boolean): Promise<Source> {
  if (!publicOnly) return source
  const [announce, urlList, peerAddresses] = await Promise.all(
    [source.announce, source.urlList, source.peerAddresses ?? []].map(onlyPublic),
  )
  return { ...source, announce, urlList, peerAddresses }
}
