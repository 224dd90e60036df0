import { conflict } from '../model/identity'
import { type Episode, REMEMBERED_EPISODES, type Rule } from '../model/rule'
import { isDownloaded, type Take } from '../model/take'
import { areOtherParts } from '../release/part'
import { showKey } from '../release/show-key'
import { addTo } from '../util/collections'

/** More season-less episodes than this in one release are a batch, which is treated as a pack is. */
const MAX_EPISODES_IN_ONE = 3

export interface Memory {
  episode: Episode
  /** Null for what was imported or only planned. */
  take: Take | null
  /** False while the attempt may still come to nothing. */
  settled: boolean
}

/** Whether the take stands for its episode: added, under way, or told of by a rule that only notifies. */
export function countsFor(rule: Rule, take: Take): boolean {
  return isDownloaded(take) || take.status === 'intended' || (take.status === 'notified' && rule.notifyOnly)
}

export function isSettled(take: Take): boolean {
  return take.status !== 'intended' && !take.unverified
}

/** What a rule remembers, newest first. `takes` are the rule's own, oldest first. */
export function memoriesOf(rule: Rule, takes: readonly Take[]): Memory[] {
  const memories: Memory[] = []
  for (let index = takes.length - 1; index >= 0 && memories.length < REMEMBERED_EPISODES; index--) {
    const take = takes[index]
    if (take?.episode && countsFor(rule, take)) memories.push({ episode: take.episode, take, settled: isSettled(take) })
  }
  const imported = rule.importedEpisodes.map((episode) => ({ episode, take: null, settled: true })).reverse()
  return [...memories, ...imported].slice(0, REMEMBERED_EPISODES)
}

function seasonsOf({ pack, numbers, season }: Episode): number[] {
  return numbers.length > 0 ? [season ?? 1] : pack
}

function overlaps(a: Episode, b: Episode): boolean {
  if (conflict(a.year, b.year) || areOtherParts(a.part, b.part)) return false
  const sharesSeason = seasonsOf(a).some((season) => seasonsOf(b).includes(season))
  if (a.pack.length > 0 || b.pack.length > 0) return sharesSeason
  if (a.numbers.length > 0 && b.numbers.length > 0) return sharesSeason && a.numbers.some((n) => b.numbers.includes(n))
  return a.date === b.date && (a.date !== null || a.numbers.length === b.numbers.length)
}

/** A double episode that brings one new one is still wanted. */
function bringsMore({ numbers, season }: Episode, held: Episode[]): boolean {
  if (season === null && numbers.length > MAX_EPISODES_IN_ONE) return false
  if (held.some((episode) => episode.numbers.length === 0)) return false
  return numbers.some((number) => !held.some((episode) => episode.numbers.includes(number)))
}

export class EpisodeMemory {
  readonly #byShow = new Map<string | null, Memory[]>()

  constructor(memories: Memory[]) {
    for (const memory of memories) this.add(memory)
  }

  add(memory: Memory): void {
    addTo(this.#byShow, memory.episode.show === null ? null : showKey(memory.episode.show), memory)
  }

  /** The memory that makes this release a repeat, if there is one. */
  repeatOf(episode: Episode, takeFixes: boolean): Memory | null {
    const ofShow = [...(this.#byShow.get(showKey(episode.show ?? '')) ?? []), ...(this.#byShow.get(null) ?? [])]
    const overlapping = ofShow.filter((memory) => overlaps(memory.episode, episode))
    const isRepeatOf = (memories: Memory[]): boolean => {
      const held = memories.map((memory) => memory.episode)
      if (held.length === 0 || bringsMore(episode, held)) return false
      const fixesOne = held.every(({ fix, pack }) => fix !== episode.fix && pack.length >= episode.pack.length)
      return !(takeFixes && episode.fix && fixesOne)
    }
    const settled = overlapping.filter((memory) => memory.settled)
    if (isRepeatOf(settled)) return settled[0] ?? null
    return isRepeatOf(overlapping) ? (overlapping.find((memory) => !memory.settled) ?? null) : null
  }
}
