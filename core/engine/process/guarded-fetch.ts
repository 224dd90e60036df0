// The build puts this in place of `cross-fetch-ponyfill`, through which WebTorrent asks trackers and web seeds.
import type { Agent } from 'undici'

const strangers = new Set<string>()
let publicOnly: Agent | null = null

/** From now on, asking this host leads to no private address, whether it redirects or its name changes its answer. */
export function distrust(hostname: string): void {
  strangers.add(hostname)
}

export default async function guardedFetch(url: string, init?: object): Promise<unknown> {
  if (!strangers.has(new URL(url).hostname)) return fetch(url, init)
  const { publicAgent, fetch: fetchWith } = await import('../../fetch/public-agent')
  publicOnly ??= publicAgent()
  return fetchWith(url, { ...init, dispatcher: publicOnly })
}
