import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { hasNoFeeds, type Rule, type RuleDraft, ruleSchema } from '../../shared/model/rule'
import { type CompiledRule, problemOf, readConditions } from '../../shared/rules/compile'
import { problemAfterEdit } from '../../shared/rules/rule-state'
import { movedTo, type Placed, putBack, remember } from '../../shared/util/collections'
import { InputError, WeirError } from '../../shared/util/errors'
import type { EventLog } from '../platform/event-log'
import type { Events } from '../platform/events'
import { newId } from '../platform/ids'
import { checkFolder } from '../platform/settings/settings-store'
import type { Migrations } from '../platform/storage/format'
import type { Storage } from '../platform/storage/json-file'
import { ListFile } from '../platform/storage/list-file'

export const NO_FEEDS_LEFT = 'Switched off: it has no feeds left'

/** Format 2 adds a rule's show, and format 3 its folders. An older Weir would drop them, and so change what it takes. */
const MIGRATIONS: Migrations = [(older) => older, (older) => older]

/** The rules, in order. */
export class RuleStore {
  readonly #file: ListFile<Rule>
  readonly #events: Events
  readonly #log: EventLog
  // The list is replaced whenever a rule changes.
  readonly #enabled = new WeakMap<readonly Rule[], CompiledRule[]>()
  readonly #byId = new WeakMap<readonly Rule[], Map<string | null, Rule>>()
  readonly #compiled = new WeakMap<Rule, CompiledRule>()

  constructor({ storage, events, log }: { storage: Storage; events: Events; log: EventLog }) {
    this.#file = new ListFile(storage, join(storage.configDir, 'rss', 'rules.json'), ruleSchema, MIGRATIONS)
    this.#events = events
    this.#log = log
  }

  get all(): readonly Rule[] {
    return this.#file.entries
  }

  /** Those that run. One that no longer reads, after an edit by hand, takes nothing. */
  get enabled(): CompiledRule[] {
    return remember(this.#enabled, this.all, () =>
      this.all.flatMap((rule) => (rule.enabled && !this.problemOf(rule) ? this.compiled(rule) : [])),
    )
  }

  compiled(rule: Rule): CompiledRule {
    return remember(this.#compiled, rule, () => ({ ...readConditions(rule), rule }))
  }

  problemOf(rule: Rule): string | null {
    return rule.problem ?? problemOf(this.compiled(rule))
  }

  find(id: string | null): Rule | undefined {
    return remember(this.#byId, this.all, () => new Map(this.all.map((rule) => [rule.id, rule]))).get(id)
  }

  get(id: string): Rule {
    const rule = this.find(id)
    if (!rule) throw new WeirError('That rule is no longer there')
    return rule
  }

  /** Each once, in the order asked for. */
  getMany(ids: string[]): Rule[] {
    const byId = new Map(this.all.map((rule) => [rule.id, rule]))
    return Array.from(new Set(ids), (id) => byId.get(id) ?? this.get(id))
  }

  async add(drafts: (RuleDraft & Partial<Rule>)[], at = Number.POSITIVE_INFINITY): Promise<Rule[]> {
    const added = drafts.map((draft) => withListedFeeds(ruleSchema.parse({ ...draft, id: newId() })))
    await this.#change((rules) => {
      const all = rules.toSpliced(at, 0, ...added)
      for (const rule of added) checkRule(rule, all)
      return all
    })
    return added
  }

  async edit(id: string, changes: Partial<Rule>): Promise<Rule> {
    await this.editMany([id], () => changes)
    return this.get(id)
  }

  /** One rule that cannot take its changes leaves all as they were. */
  editMany(ids: string[], changesOf: (rule: Rule) => Partial<Rule>): Promise<void> {
    return this.#change((rules) => {
      const edited = new Map<Rule, Rule>()
      for (const before of this.getMany(ids)) {
        const changes = changesOf(before)
        const rule = withListedFeeds({ ...before, ...changes })
        if (rule.enabled || changes.problem === undefined) rule.problem = problemAfterEdit(before, rule)
        edited.set(before, rule)
      }
      const all = rules.map((rule) => edited.get(rule) ?? rule)
      for (const rule of edited.values()) checkRule(rule, all, edited.size > 1)
      return all
    })
  }

  remove(...ids: string[]): Promise<void> {
    const removed = new Set(ids)
    return this.#change((rules) => rules.filter(({ id }) => !removed.has(id)))
  }

  /** Puts removed rules back in their places, without the feeds that have gone since. A name that is taken gets a number. */
  restore(removed: Placed<Rule>[], isFeed: (id: string) => boolean): Promise<void> {
    return this.#change((rules) => {
      const [ids, names] = [new Set(rules.map(({ id }) => id)), new Set(rules.map(({ name }) => name))]
      const fitted = (before: Rule): Rule => {
        const rule = { ...before, feeds: before.feeds === 'all' ? before.feeds : before.feeds.filter(isFeed) }
        for (let number = 2; names.has(rule.name); number++) rule.name = `${before.name} ${number}`
        names.add(rule.name)
        return hasNoFeeds(rule) && !hasNoFeeds(before) ? { ...rule, enabled: false, problem: NO_FEEDS_LEFT } : rule
      }
      const absent = removed.filter(({ entry }) => !ids.has(entry.id))
      return putBack(
        rules,
        absent.map(({ index, entry }) => ({ index, entry: fitted(entry) })),
      )
    })
  }

  /** For changes that Weir works out itself, which need no checking. */
  rewrite(changed: (rule: Rule) => Rule): Promise<void> {
    return this.#change((rules) => rules.map(changed))
  }

  move(ids: string[], to: number): Promise<void> {
    return this.#change((rules) => {
      const moved = new Set(this.getMany(ids))
      return movedTo(rules, (rule) => moved.has(rule), to)
    })
  }

  async switchOff(id: string, problem: string): Promise<void> {
    await this.#change((rules) => rules.map((rule) => (rule.id === id ? { ...rule, enabled: false, problem } : rule)))
    this.#log.error(`Rule ‘${this.find(id)?.name}’: ${problem}`)
  }

  forgetFeeds(feedIds: string[]): Promise<void> {
    const gone = new Set(feedIds)
    return this.#changeReading(({ feeds, folders }) => ({
      folders,
      feeds: feeds === 'all' ? feeds : feeds.filter((id) => !gone.has(id)),
    }))
  }

  /** Puts what `replace` gives in the place of each folder that a rule reads. */
  changeFolders(replace: (folder: string) => string[]): Promise<void> {
    return this.#changeReading(({ feeds, folders }) => ({ feeds, folders: [...new Set(folders.flatMap(replace))] }))
  }

  /** A rule that loses its last feed or folder is switched off. It never widens to every feed. */
  async #changeReading(readingOf: (rule: Rule) => Pick<Rule, 'feeds' | 'folders'>): Promise<void> {
    const isAffected = (rule: Rule): boolean =>
      !isDeepStrictEqual(readingOf(rule), { feeds: rule.feeds, folders: rule.folders })
    if (!this.all.some(isAffected)) return
    const emptied: Rule[] = []
    await this.#change((rules) =>
      rules.map((rule) => {
        if (!isAffected(rule)) return rule
        const changed = { ...rule, ...readingOf(withListedFeeds(rule)) }
        if (!hasNoFeeds(changed)) return changed
        emptied.push(rule)
        return { ...changed, enabled: false, problem: NO_FEEDS_LEFT }
      }),
    )
    for (const { name } of emptied) this.#log.error(`Rule ‘${name}’: ${NO_FEEDS_LEFT}`)
  }

  renameClient(from: string, client: string): Promise<void> {
    return this.rewrite((rule) => (rule.client === from ? { ...rule, client } : rule))
  }

  async #change(rewrite: (rules: readonly Rule[]) => Rule[]): Promise<void> {
    await this.#file.change(rewrite)
    this.#events.changed('rules')
  }
}

/** A rule with folders is never stored as reading all feeds, which it would do once its folders had gone. */
function withListedFeeds(rule: Rule): Rule {
  return rule.feeds === 'all' && rule.folders.length > 0 ? { ...rule, feeds: [] } : rule
}

function checkRule(rule: Rule, all: readonly Rule[], isOneOfMany = false): void {
  if (!rule.name) throw new InputError('A rule needs a name')
  if (all.some(({ id, name }) => id !== rule.id && name === rule.name)) {
    throw new InputError(`There is already a rule named “${rule.name}”`)
  }
  if (rule.enabled && hasNoFeeds(rule)) throw new InputError(`“${rule.name}” has no feeds: choose some first`)
  checkFolder('library', rule.library ?? '')
  // An imported rule that does not read is kept, switched off, so that it can be mended.
  const unreadable = rule.problem ? null : problemOf(readConditions(rule))
  if (unreadable) throw new InputError(isOneOfMany ? `“${rule.name}”: ${unreadable}` : unreadable)
}
