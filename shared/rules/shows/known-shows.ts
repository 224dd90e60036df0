import type { Show } from '../../model/show'
import { showKey } from '../../release/show-key'
import { remember } from '../../util/collections'

const REGIONS = ['UK', 'US', 'USA', 'AU', 'NZ', 'CA', 'IE', 'ZA', 'NL', 'DE', 'FR', 'SE', 'NO', 'DK', 'IN']
const REGION = new RegExp(`[ (]+(?:${REGIONS.join('|')})\\)?$`, 'i')
/** More names than this are a parser's mistakes that have run together. */
const MAX_NAMES = 50

/** The names that differ from this one by a country alone. Such a show may be the same one, or its remake. */
export function lookAlikesOf(name: string): string[] {
  return REGION.test(name) ? [name.replace(REGION, '')] : REGIONS.map((region) => `${name} ${region}`)
}

export const differByCountry = (a: string, b: string): boolean =>
  lookAlikesOf(a).some((name) => showKey(name) === showKey(b))

function distinct(names: string[]): string[] {
  const keys = new Set([''])
  return names.filter((name) => !keys.has(showKey(name)) && keys.add(showKey(name)))
}

export function areApart(a: Show, b: Show): boolean {
  const denies = (one: Show, other: Show): boolean =>
    one.notNamed.some((denied) => other.names.some((name) => showKey(name) === showKey(denied)))
  return denies(a, b) || denies(b, a)
}

const indexes = new WeakMap<readonly Show[], Map<string, Show>>()

/** The stored shows, with whatever has been learnt since on top. Nothing is stored until `all` is saved. */
export class KnownShows {
  readonly #stored: readonly Show[]
  readonly #storedByKey: Map<string, Show>
  readonly #byKey = new Map<string, Show | null>()
  readonly #changed = new Set<Show>()

  constructor(stored: readonly Show[]) {
    this.#stored = stored
    this.#storedByKey = remember(
      indexes,
      stored,
      () => new Map(stored.flatMap((show) => show.names.map((name) => [showKey(name), show]))),
    )
  }

  get hasChanged(): boolean {
    return this.#changed.size > 0
  }

  get all(): Show[] {
    return [...this.#stored, ...this.#changed].filter((show) => this.of(show.names[0] ?? '') === show)
  }

  /** The same object for all the names of one show, until something more is learnt of it. */
  of(name: string): Show {
    const key = showKey(name)
    const known = this.#byKey.has(key) ? this.#byKey.get(key) : this.#storedByKey.get(key)
    if (known) return known
    const show: Show = { names: [name], notNamed: [], numberings: [], unlinkedSeasons: [] }
    this.#byKey.set(key, show)
    return show
  }

  change(show: Show, changes: Partial<Show>): Show {
    const changed = { ...show, ...changes }
    for (const name of show.names) this.#byKey.set(showKey(name), null)
    for (const name of changed.names) this.#byKey.set(showKey(name), changed)
    this.#changed.add(changed)
    return changed
  }

  /** Learns from a title that carries several names. What the user has told apart stays apart. */
  link(names: string[]): void {
    const shows = [...new Set(distinct(names).map((name) => this.of(name)))]
    let [kept] = shows
    for (const other of shows.slice(1))
      if (kept && !areApart(kept, other) && kept.names.length + other.names.length <= MAX_NAMES)
        kept = this.merge(kept, other)
  }

  /** Makes the two one show, whatever was said of them before. */
  merge(show: Show, other: Show): Show {
    if (show === other) return show
    const names = distinct([...show.names, ...other.names])
    const isOwn = (name: string): boolean => names.some((own) => showKey(own) === showKey(name))
    return this.change(show, {
      names,
      notNamed: distinct([...show.notNamed, ...other.notNamed]).filter((name) => !isOwn(name)),
      numberings: [...show.numberings, ...other.numberings],
      unlinkedSeasons: [...new Set([...show.unlinkedSeasons, ...other.unlinkedSeasons])],
    })
  }

  /** Makes the name another show's for good. */
  split(show: Show, name: string): Show {
    const names = show.names.filter((own) => showKey(own) !== showKey(name))
    return this.change(show, { names, notNamed: distinct([...show.notNamed, name]) })
  }
}
