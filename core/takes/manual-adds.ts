import { type Article, feedIdOf } from '../../shared/model/article'
import { completesMagnet, isDownloaded, type Placement, type Take } from '../../shared/model/take'
import type { Offer } from '../../shared/model/transfer'
import { episodeIn } from '../../shared/rules/conditions'
import { WeirError } from '../../shared/util/errors'
import { isMagnet } from '../../shared/util/magnet'
import { readAddress } from '../articles/address'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import type { BuiltIn } from '../downloads/engine/built-in'
import type { TorrentSource } from '../downloads/transfers/torrent-source'
import type { TransferStore } from '../downloads/transfers/transfer-store'
import type { Events } from '../platform/events'
import type { Fetcher } from '../platform/fetch/fetcher'
import { newId } from '../platform/ids'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { Sources } from '../sources/sources'
import { whyFake } from './fakes'
import type { History } from './history'
import { place } from './placement'
import type { Taker } from './taker'
import type { TorrentSources } from './torrent-sources'

interface Needs {
  torrentSources: TorrentSources
  sources: Sources
  taker: Taker
  history: History
  articles: ArticleStore
  feeds: FeedStore
  settings: SettingsStore
  transferStore: TransferStore
  engine: BuiltIn
  fetcher: Fetcher
  events: Events
}

/** The episodes that a pack is taken for. */
type Part = Pick<Take, 'holds' | 'ticksFrom'>

interface Open {
  articleId: string | null
  article: Take['article']
  source: TorrentSource
  stopLooking: (() => void) | null
}

function headFor(link: string): Take['article'] {
  const url = isMagnet(link) ? link : readAddress(link)
  const unknown = { link: null, published: null, size: null, seeders: null }
  return { ...unknown, guid: '', title: '', categories: [], torrent: { url, infoHash: null }, date: Date.now() }
}

/** What the user adds by hand: at once with the defaults, or after a look in the Add dialog. */
export class ManualAdds {
  readonly #with: Needs
  readonly #open = new Map<string, Open>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  async open(from: { articleId: string } | { source: string }): Promise<Offer> {
    const { articles, torrentSources, sources, settings, engine, fetcher, events } = this.#with
    const articleId = 'articleId' in from ? from.articleId : null
    const head = 'articleId' in from ? articles.get(from.articleId) : headFor(from.source.trim())
    const site = sources.siteOf(articleId, head)
    const source = await torrentSources.fetch(head, site, () =>
      articleId ? articles.bodyOf(articleId)?.magnet : undefined,
    )
    const id = newId()
    const open: Open = {
      articleId,
      article: { ...head, title: head.title || source.name },
      source,
      stopLooking: null,
    }
    this.#open.set(id, open)

    if (source.magnet && !source.v2Only && place(settings.current, {}).client === null) {
      const publicOnly = site !== null && !(await fetcher.mayReachPrivate(site))
      open.stopLooking = engine.peek(source.infoHash, source.magnet, publicOnly, async (bytes) => {
        open.source = await torrentSources.fromBytes(bytes)
        events.changed('offers')
      })
    }
    return this.get(id)
  }

  get(id: string, skipFiles: number[] = []): Offer {
    const { article, articleId, source, stopLooking } = this.#find(id)
    const { infoHash, name, meta } = source
    return {
      id,
      name,
      infoHash,
      fromRss: articleId !== null,
      files: meta?.files ?? null,
      warning: this.#warningFor(article, source, skipFiles),
      isLooking: stopLooking !== null,
    }
  }

  articleIdOf(id: string): string | null {
    return this.#find(id).articleId
  }

  async accept(id: string, choices: Placement): Promise<Take> {
    const { articleId, article, source } = this.#find(id)
    if (source.meta && new Set(choices.skipFiles).size >= source.meta.files.length)
      throw new WeirError('Tick at least one file')
    this.close(id)
    const { transferStore } = this.#with
    // A transfer's own .torrent is not written over: it takes from this one only what it may.
    if (source.bytes && !transferStore.find(source.infoHash))
      await transferStore.writeTorrent(source.infoHash, source.bytes)
    return this.#take(articleId, article, choices, { source })
  }

  close(id: string): void {
    const open = this.#open.get(id)
    this.#open.delete(id)
    open?.stopLooking?.()
  }

  /** Adds with the defaults. One that is downloaded already, or on its way, is left as it is. */
  async download(article: Article, choices: Partial<Placement> = {}, part?: Part): Promise<Take> {
    const takes = this.#with.history.takesOf(article)
    const counted = completesMagnet(article, takes) ? takes.filter((take) => !isDownloaded(take)) : takes
    const earlier = counted.find((take) => take.status === 'intended' || this.#isListed(take))
    return earlier ?? this.#take(article.id, article, choices, { part })
  }

  /**
   * Retry for a failed take, to where its rule would send it now. For any other, Download again or in spite of a
   * refusal, which is the user's own take.
   */
  async again(take: Take, placement = take.placement): Promise<Take> {
    const { history, taker } = this.#with
    if (take.status === 'intended') return take
    if (this.#isListed(take)) throw new WeirError(`${take.article.title} is still in the transfers`)
    if (take.status === 'handled') return this.#take(take.articleId, take.article, {})
    const fresh = { reason: null, dueAt: null, failingSince: null, finishedAt: null, ending: null, attempts: 0 }
    if (take.status === 'failed' || take.status === 'waiting') {
      await history.move(take, 'intended', { ...fresh, placement, ignoresLimits: true })
      await taker.start(take)
      return take
    }
    const now = Date.now()
    const identity = { id: newId(6), createdAt: now, updatedAt: now }
    const own = { ruleId: null, ruleName: null, episode: episodeIn(take.article), setAside: null, wasHeld: false }
    // The ticks of a pack stay as they were, unless it was refused for holding nothing that was wanted.
    const whole = take.status === 'refused' ? { holds: undefined } : {}
    const next = await history.add({
      ...take,
      ...fresh,
      ...identity,
      ...own,
      ...whole,
      ticksFrom: undefined,
      status: 'intended',
      insisted: true,
    })
    await taker.start(next)
    return next
  }

  #isListed(take: Take): boolean {
    return isDownloaded(take) && this.#with.transferStore.find(take.infoHash ?? '') !== undefined
  }

  async #take(
    articleId: string | null,
    article: Take['article'],
    choices: Partial<Placement>,
    { source, part }: { source?: TorrentSource; part?: Part } = {},
  ): Promise<Take> {
    const { history, taker, feeds, settings } = this.#with
    const feedName = feeds.find(feedIdOf(articleId ?? ''))?.name ?? null
    const placement = place(settings.current, choices)
    const take = await history.add({
      status: 'intended',
      articleId,
      article,
      feedName,
      placement,
      ruleId: null,
      ruleName: null,
      episode: episodeIn(article),
      ...part,
      ...(source && { infoHash: source.infoHash }),
    })
    await taker.start(take, source)
    return take
  }

  #warningFor(article: Take['article'], { infoHash, meta }: TorrentSource, skipFiles: number[]): string | null {
    const fake = meta && whyFake(article, meta.files, skipFiles)
    if (fake) return `This looks like a fake, and will be refused: ${fake}.`
    const existing = this.#with.transferStore.find(infoHash)
    if (existing?.size === null && meta)
      return 'Its magnet is already in the transfers. Adding gives it this file’s metadata.'
    if (existing)
      return `This torrent is already in the transfers.${existing.isPrivate ? '' : ' Adding only offers it new trackers.'}`
    const { history } = this.#with
    const deliveries = history.withHash(infoHash).flatMap((take) => history.deliveryOf(take) ?? [])
    if (deliveries.length === 0) return null
    return `You have ${deliveries.includes('finished') ? 'downloaded' : 'added'} this torrent before.`
  }

  #find(id: string): Open {
    const open = this.#open.get(id)
    if (!open) throw new WeirError('That torrent is no longer open')
    return open
  }
}
