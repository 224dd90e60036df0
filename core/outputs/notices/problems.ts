import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { noticeSchema, type SentNotice } from '../../../shared/model/notice'
import { kindOf, PROBLEM_KINDS, type Problem, type ProblemCode, type ProblemView } from '../../../shared/model/problem'
import { MINUTE } from '../../../shared/util/units'
import type { Events } from '../../platform/events'
import { digest } from '../../platform/ids'
import type { Storage } from '../../platform/storage/json-file'
import { ListFile } from '../../platform/storage/list-file'
import { keyHider } from './feed-keys'
import { plainText } from './messages'
import { FINDERS, type Finder, type Watched } from './problem-finders'

/** A fleeting problem that returns within this time is still the same one. */
const GONE_AFTER_MS = 10 * MINUTE
/** Some problems come with time alone, such as a late episode. */
const FINDINGS_KEPT_MS = 5 * MINUTE
const LAST_DATE = 8.64e15
const CODES = Object.keys(PROBLEM_KINDS) as ProblemCode[]

/** One part of a problem: since when it has been there, and which targets have been told. */
const recordSchema = z.object({
  key: z.string(),
  since: z.number(),
  told: z.array(z.string()),
  isFleeting: z.boolean(),
  goneAt: z.number().nullable(),
})
type PartRecord = z.infer<typeof recordSchema>

/** A feed whose failure changes from one kind to the other is still the same broken feed. */
function idOf({ code, subjectId }: Problem): string {
  const { about } = kindOf(code)
  return `${about === 'feed' ? about : code}:${subjectId}`
}

function keysOf(problem: Problem): string[] {
  return problem.parts?.map((part) => `${idOf(problem)}#${part}`) ?? [idOf(problem)]
}

export interface Telling {
  targetId: string
  problemId: string
  notice: SentNotice
}

/** The one list of what needs the user, and the memory of who has been told. Its caller runs one method at a time. */
export class Problems {
  /** Whether Weir runs, and so can see fleeting problems. */
  isWatching = false
  readonly #with: Watched & { events: Events }
  readonly #file: ListFile<PartRecord>
  readonly #findings = new Map<Finder, { at: number; problems: Problem[] }>()
  #records: Map<string, PartRecord>
  #current: Problem[] = []
  #shown: ProblemView[] = []

  constructor(needs: Watched & { storage: Storage; events: Events }) {
    this.#with = needs
    this.#file = new ListFile(needs.storage, join(needs.storage.configDir, 'notices', 'problems.json'), recordSchema)
    this.#records = new Map(this.#file.entries.map((record) => [record.key, record]))
    needs.events.subscribe((event) => {
      if (event.type !== 'changed') return
      for (const finder of FINDERS)
        if (finder.topics.some((topic) => event.topics.includes(topic))) this.#findings.delete(finder)
    })
  }

  /** Whether the problem is still there, or may be. */
  lasts(id: string): boolean {
    return this.#current.some((problem) => idOf(problem) === id) || this.#records.has(id)
  }

  /** Finds the problems. With `afresh`, even where no change has been announced yet. It saves nothing, so it works on a full disk. */
  async look(afresh: boolean): Promise<ProblemView[]> {
    const found: Problem[] = []
    for (const finder of FINDERS) found.push(...(await this.#findWith(finder, afresh)))
    const hide = keyHider(this.#with.feeds.all)
    const masked = found.map(({ ownKeys, name, detail, ...problem }) => ({
      ...problem,
      name: hide(plainText(name), ownKeys),
      detail: hide(plainText(detail), ownKeys),
    }))
    this.#current = masked.sort((a, b) => CODES.indexOf(a.code) - CODES.indexOf(b.code))
    this.#follow(Date.now())
    const shown = this.#current.map((problem) => this.#view(problem))
    if (!isDeepStrictEqual(shown, this.#shown)) this.#with.events.changed('problems')
    this.#shown = shown
    return shown
  }

  /** Gives `queue` the lasting problems that each target has yet to hear of, then stores that they are told. */
  async handOver(targetIds: string[], queue: (tellings: Telling[]) => Promise<void>): Promise<void> {
    const due = this.#current.flatMap((problem) => targetIds.flatMap((targetId) => this.#tellingOf(problem, targetId)))
    // A notice's id is made from when its problem began, so that is stored first.
    await this.#save()
    await queue(due)
    for (const { targetId, keys } of due)
      for (const key of keys) this.#change(key, ({ told }) => ({ told: [...told, targetId] }))
    await this.#save()
  }

  async #save(): Promise<void> {
    const records = [...this.#records.values()]
    if (!isDeepStrictEqual(records, this.#file.entries)) await this.#file.change(() => records)
  }

  async #findWith(finder: Finder, afresh: boolean): Promise<Problem[]> {
    const kept = this.#findings.get(finder)
    if (kept && !afresh && Math.abs(Date.now() - kept.at) < FINDINGS_KEPT_MS) return kept.problems
    // Stored first, so that a change which is announced while the finder works discards its result.
    const finding = { at: Date.now(), problems: kept?.problems ?? [] }
    this.#findings.set(finder, finding)
    finding.problems = await finder.find(this.#with)
    return finding.problems
  }

  #follow(now: number): void {
    const earlier = this.#records
    this.#records = new Map()
    for (const problem of this.#current) {
      const isFleeting = kindOf(problem.code).isFleeting ?? false
      for (const key of keysOf(problem)) {
        const { since = now, told = [] } = earlier.get(key) ?? {}
        this.#records.set(key, { key, since, told, isFleeting, goneAt: null })
      }
    }
    for (const [key, record] of earlier) {
      if (this.#records.has(key) || !record.isFleeting || record.told.length === 0) continue
      const goneAt = record.goneAt ?? (this.isWatching ? now : null)
      if (!this.isWatching || now - (goneAt ?? now) < GONE_AFTER_MS) this.#records.set(key, { ...record, goneAt })
    }
  }

  #change(key: string, changesTo: (record: PartRecord) => Partial<PartRecord>): void {
    const record = this.#records.get(key)
    if (record) this.#records.set(key, { ...record, ...changesTo(record) })
  }

  #recordsOf(problem: Problem): PartRecord[] {
    return keysOf(problem).flatMap((key) => this.#records.get(key) ?? [])
  }

  #tellingOf(problem: Problem, targetId: string): (Telling & { keys: string[] })[] {
    const { code, subjectId, isLasting } = problem
    const { patienceMs } = kindOf(code)
    if (patienceMs === null || (code === 'target-failing' && subjectId === targetId)) return []
    const untold = this.#recordsOf(problem).filter(({ told }) => !told.includes(targetId))
    const cause = untold.find(({ since }) => isLasting || Math.abs(Date.now() - since) >= patienceMs)
    if (!cause) return []
    const { id: problemId, title, detail } = this.#view(problem)
    const id = `${digest(cause.key)}-${cause.since}`
    const notice = noticeSchema.parse({
      id,
      event: 'needs-you',
      title,
      detail,
      code,
      time: new Date(cause.since).toISOString(),
    })
    return [{ targetId, problemId, notice, keys: untold.map(({ key }) => key) }]
  }

  #view(problem: Problem): ProblemView {
    const { code, subjectId, name, detail } = problem
    const { about, title } = kindOf(code)
    const since = this.#recordsOf(problem).reduce((first, record) => Math.min(first, record.since), LAST_DATE)
    return {
      id: idOf(problem),
      code,
      about,
      subjectId,
      name,
      title: title(name),
      detail,
      since: new Date(since).toISOString(),
    }
  }
}
