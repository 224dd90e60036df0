import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { nodeHost } from '../../core/app/node-host'
import { openWeir, type Weir } from '../../core/app/weir'
import { projectDir } from '../../scripts/setup/commands'
import type { FeedDraft, FeedView } from '../../shared/model/feed'
import type { RuleDraft, RuleView } from '../../shared/model/rule'
import { type FeedItem, fakeMagnet, rss } from './feed-xml'
import { makeProfile, type Profile } from './profile'
import { type Site, startSite } from './site'

/** A title alone stands for an item with that guid and a magnet of its own. */
type Listed = string | FeedItem

/** Weir's core in the test's own process, on a throwaway profile with auto-download on, beside a loopback site. */
export interface Core {
  weir: Weir
  call: Weir['call']
  profile: Profile
  site: Site
  alerts: string[]
  /** Serves the items, newest first. */
  publish(items: Listed[], path?: string): void
  addFeed(items: Listed[], path?: string, draft?: Partial<FeedDraft>): Promise<FeedView>
  addRule(rule: Partial<RuleDraft>): Promise<RuleView>
  /** Publishes the items if there are any, refreshes, and waits for the takes. */
  refresh(items?: Listed[], path?: string): Promise<void>
  /** The titles that stand as added in the history, oldest first. */
  added(): Promise<string[]>
  /** `between` runs while Weir is closed. */
  restart(between?: () => unknown): Promise<void>
  /** Moves the wall clock, then lets the schedule look at it. */
  passTime(milliseconds: number): Promise<void>
}

const magnetNumbers = new Map<string, number>()

export function itemOf(listed: Listed): FeedItem {
  if (typeof listed !== 'string') return listed
  magnetNumbers.set(listed, magnetNumbers.get(listed) ?? 1e6 + magnetNumbers.size)
  return { title: listed, guid: listed, torrent: fakeMagnet(magnetNumbers.get(listed) ?? 0) }
}

/** Closes itself when the test ends. */
export async function startCore(): Promise<Core> {
  const [profile, site] = await Promise.all([makeProfile(), startSite()])
  const alerts: string[] = []
  const open = (): Promise<Weir> =>
    openWeir({
      configDir: profile.configDir,
      host: nodeHost(join(projectDir, 'dist')),
      onAlert: (alert) => alerts.push(alert),
    })
  const settled = (): Promise<void> => core.call('rules.settled', {})
  let ruleCount = 0

  const core: Core = {
    weir: await open(),
    call: (name, input) => core.weir.call(name, input),
    profile,
    site,
    alerts,
    publish: (items, path = '/feed.xml') =>
      site.serve(path, rss(`Feed ${path.replace(/\W|xml$/g, '')}`, items.map(itemOf))),
    async addFeed(items, path = '/feed.xml', draft = {}) {
      core.publish(items, path)
      return core.call('feeds.add', { feed: { url: site.url(path), ...draft } }).finally(settled)
    },
    addRule: (rule) => core.call('rules.add', { rule: { name: `Rule ${++ruleCount}`, ...rule } }),
    async refresh(items, path) {
      if (items) core.publish(items, path)
      await core.call('feeds.refresh', {}).finally(settled)
    },
    async added() {
      return (await core.call('history.page', {})).rows
        .flatMap(({ status, title }) => (status === 'added' ? title : []))
        .reverse()
    },
    async restart(between) {
      await core.weir.close()
      await between?.()
      core.weir = await open()
    },
    async passTime(milliseconds) {
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + milliseconds, shouldAdvanceTime: true })
      core.weir.services.scheduler.tick()
      await core.weir.services.refresher.idle().finally(settled)
    },
  }
  onTestFinished(async () => {
    vi.useRealTimers()
    await core.weir.close().finally(() => Promise.all([site.close(), profile.close()]))
  })
  await core.call('settings.set', { changes: { autoDownload: true } })
  return core
}
