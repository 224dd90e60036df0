import { noticeSchema, type SentNotice, type TargetDraft, type TargetView } from '../../../shared/model/notice'
import type { ProblemView } from '../../../shared/model/problem'
import { groupBy } from '../../../shared/util/collections'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { SECOND } from '../../../shared/util/units'
import type { Events } from '../../platform/events'
import { newId } from '../../platform/ids'
import { JobQueue } from '../../platform/job-queue'
import { Serial } from '../../platform/serial'
import { maskAddress, tidyTarget } from './addresses'
import { withoutFeedKeys } from './feed-keys'
import { Problems } from './problems'
import { type Haste, type NoticeJob, noticeJobSchema, Sender, waitFor } from './sender'
import { type News, TakeNotices } from './take-notices'
import { newTarget, type Target } from './target-store'

const AFTER_CHANGE_MS = SECOND
/** While things keep changing, Weir rests this many times as long as its last look for problems took. */
const REST_FOR_EACH_MS = 20
const LONGEST_SLEEP_MS = 10 * SECOND
/** A one-off command sits out a wait that a server asks for, if it is no longer than this. */
const SHORT_WAIT_MS = 4 * SECOND

type Needs = ConstructorParameters<typeof TakeNotices>[0] &
  ConstructorParameters<typeof Problems>[0] &
  ConstructorParameters<typeof Sender>[0] & { events: Events }

function jobFor(targetId: string, notice: SentNotice, problemId?: string): NoticeJob {
  return { key: `${targetId} ${notice.id}`, payload: { targetId, notice, queuedAt: Date.now(), problemId } }
}

/**
 * Turns the history and the problems into jobs, and has those sent. A job is stored, then its cause is marked, and only
 * then is it sent: after a kill, the cause is either marked or meets its own waiting job.
 */
export class Notices {
  readonly #with: Needs
  readonly #queue: JobQueue<NoticeJob['payload']>
  readonly #takes: TakeNotices
  readonly #problems: Problems
  readonly #sender: Sender
  readonly #steps = new Serial()
  readonly #sending = new Map<string, Promise<void>>()
  #hasHistoryChanged = true
  #timer: { at: number; handle: NodeJS.Timeout } | null = null
  #lastFault = ''
  #restMs = AFTER_CHANGE_MS

  constructor(needs: Needs) {
    this.#with = needs
    this.#queue = new JobQueue(needs, 'notices', noticeJobSchema)
    this.#takes = new TakeNotices(needs)
    this.#problems = new Problems(needs)
    this.#sender = new Sender(needs, this.#queue)
    needs.closing.addEventListener('abort', () => clearTimeout(this.#timer?.handle))
    needs.events.subscribe((event) => {
      if (event.type !== 'changed') return
      this.#hasHistoryChanged ||= event.topics.includes('history')
      if (event.topics.some((topic) => topic !== 'log' && topic !== 'problems')) this.#wakeIn(this.#restMs)
    })
  }

  start(): void {
    this.#problems.isWatching = true
    this.#wakeIn(AFTER_CHANGE_MS)
  }

  problems(): Promise<ProblemView[]> {
    return this.#steps.run(() => this.#problems.look(true))
  }

  list(): TargetView[] {
    const jobs = this.#jobsByTarget()
    return this.#with.targets.all.map(({ token, failure, url, ...target }) => ({
      ...target,
      url: maskAddress(url),
      hasToken: token !== '',
      waiting: jobs.get(target.id)?.length ?? 0,
      problem: failure?.reason ?? null,
    }))
  }

  /** Adds a target, or replaces the one with this id. What has happened so far goes to the targets as they were. */
  save(draft: TargetDraft, id?: string): Promise<string> {
    const target = newTarget(tidyTarget(draft), id)
    return this.#steps.run(async () => {
      await this.#queueTakes(true)
      await this.#with.targets.put(target)
      return target.id
    })
  }

  async remove(id: string): Promise<void> {
    await this.#steps.run(() => this.#with.targets.remove(this.#with.targets.get(id).id))
    await this.#queue.finish(this.#jobsByTarget().get(id) ?? [])
  }

  /** Sends a notice past the queue. If a saved target takes it, that target's waiting notices follow. */
  async test(target: Target): Promise<void> {
    const notice = noticeSchema.parse({
      id: newId(6),
      event: 'test',
      title: 'Weir can reach you here',
      time: new Date().toISOString(),
    })
    await this.#sender.deliver(target, [notice]).catch((error) => {
      throw new WeirError(`${target.name || 'The target'} did not take the notice: ${messageOf(error)}`)
    })
    await this.#with.targets.noteOutcome(target, null)
  }

  /** Sends what is due and waits for it, for a Weir that is about to exit. A target that fails is left for the next time. */
  async flush(haste: Exclude<Haste, 'gathering'>): Promise<void> {
    if (this.#with.targets.all.length === 0) return
    // A transfer that has just finished is on its way into the history.
    await this.#with.transferStore.flush().catch(() => {})
    await this.#with.history.idle()
    await this.idle()
    await this.#outwaitLibrary().catch((error) => this.#report(error))
    await this.#round(haste)
    await this.idle()
    // A target that has only just failed is a problem for the others to hear of, and one that asked for a moment gets it.
    const asked = this.#with.targets.all.map((target) =>
      target.failure?.askedMs ? this.#waitOf(target, 'now') : Infinity,
    )
    const wait = Math.max(0, ...asked.filter((one) => one <= SHORT_WAIT_MS))
    await new Promise((waited) => setTimeout(waited, wait && wait + 10))
    await this.#round('now', ({ failure }) => !failure || failure.askedMs > 0)
    await this.idle()
  }

  async idle(): Promise<void> {
    await this.#steps.idle()
    await Promise.all(this.#sending.values())
  }

  /** A Weir that is about to exit cannot hold a finish back, so the library gets its try now. */
  async #outwaitLibrary(): Promise<void> {
    await this.#steps.run(() => this.#queueTakes(true))
    if (this.#takes.isHolding) await this.#with.library.catchUp()
  }

  #jobsByTarget(): Map<string, NoticeJob[]> {
    return groupBy(this.#queue.waiting, ({ payload }) => payload.targetId)
  }

  #waitOf(target: Target, haste: Haste): number {
    return waitFor(target, this.#jobsByTarget().get(target.id) ?? [], haste)
  }

  #wakeIn(wait: number): void {
    const at = performance.now() + wait
    if (!this.#problems.isWatching || this.#with.closing.aborted || (this.#timer && this.#timer.at <= at)) return
    clearTimeout(this.#timer?.handle)
    const handle = setTimeout(() => {
      this.#timer = null
      void this.#round('gathering').then(() => this.#wakeIn(LONGEST_SLEEP_MS))
    }, wait)
    this.#timer = { at, handle: handle.unref() }
  }

  /** Queues what is new, and starts the sending that is due. */
  #round(haste: Haste, includes = (_: Target): boolean => true): Promise<void> {
    const { targets, closing } = this.#with
    const step = async (): Promise<void> => {
      if (closing.aborted) return
      const afresh = haste !== 'gathering'
      const startedAt = performance.now()
      await this.#problems.look(afresh)
      this.#restMs = Math.max((performance.now() - startedAt) * REST_FOR_EACH_MS, AFTER_CHANGE_MS)
      const mayHaveNews = afresh || this.#hasHistoryChanged || this.#takes.isHolding
      if (targets.all.length > 0 && mayHaveNews) await this.#queueTakes(!afresh)
      await this.#queueProblems()
      await this.#queue.finish(this.#queue.waiting.filter(({ payload }) => !targets.find(payload.targetId)))
      const jobs = this.#jobsByTarget()
      for (const target of targets.all.filter(includes))
        if (!this.#sending.has(target.id)) this.#startSending(target, jobs.get(target.id) ?? [], haste)
    }
    return this.#steps.run(step).catch((error) => this.#report(error))
  }

  #startSending(target: Target, jobs: NoticeJob[], haste: Haste): void {
    const wait = waitFor(target, jobs, haste)
    if (wait > 0) {
      this.#wakeIn(Math.min(wait, LONGEST_SLEEP_MS))
      return
    }
    const sending = this.#sender
      .send(target.id, jobs)
      .then(() => this.#with.events.changed('notices'))
      .catch((error) => this.#report(error))
      .finally(() => this.#sending.delete(target.id))
    this.#sending.set(target.id, sending)
  }

  async #queueTakes(isPatient: boolean): Promise<void> {
    const { all } = this.#with.targets
    const jobsOf = ({ notice, ownKeys }: News): NoticeJob[] =>
      all
        .filter(({ events }) => events.some((event) => event === notice.event))
        .map(({ id, type }) => jobFor(id, hide(notice, { ownKeys, keepsPaths: type === 'program' })))
    const hide = withoutFeedKeys(this.#with.feeds.all)
    this.#hasHistoryChanged = false
    await this.#takes
      .handOver(all.length > 0 ? (news) => this.#queue.add(news.flatMap(jobsOf)) : null, isPatient)
      .catch((error) => {
        this.#hasHistoryChanged = true
        throw error
      })
  }

  /** A problem that ends before its notice could be sent, as when the computer was offline, is not told. */
  async #queueProblems(): Promise<void> {
    const ids = this.#with.targets.all.filter(({ events }) => events.includes('needs-you')).map(({ id }) => id)
    await this.#queue.finish(
      this.#queue.waiting.filter(({ payload: { problemId } }) => problemId && !this.#problems.lasts(problemId)),
    )
    await this.#problems.handOver(ids, (due) =>
      this.#queue.add(due.map((one) => jobFor(one.targetId, one.notice, one.problemId))),
    )
  }

  #report(error: unknown): void {
    const fault = `Notices are held up: ${messageOf(error)}`
    if (fault !== this.#lastFault && !this.#with.closing.aborted) this.#with.log.error(fault)
    this.#lastFault = fault
  }
}
