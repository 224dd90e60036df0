import { ALL_EPISODES, type Request, type Season } from './model'

/** A line for each mistake. */
export interface Score {
  missed: string[]
  doubled: string[]
  unwanted: string[]
}

/** `requests` are in the order in which they were made. */
export function score({ shows }: Season, requests: Request[]): Score {
  const groupsByEpisode = new Map<string, string[]>()
  const [doubled, unwanted]: [string[], string[]] = [[], []]
  for (const { posting, ticked } of requests) {
    const { holds, title, files } = posting
    if (!holds) {
      unwanted.push(title)
      continue
    }
    const keys = holds.episodes
      .filter((_, index) => !files || (ticked?.includes(index) ?? true))
      .map((n) => `${holds.show} ${n}`)
    // A group's repair of its own release is no second copy.
    const repeats = keys.filter((key) => {
      const groups = groupsByEpisode.get(key)
      return groups && !(holds.isFix && groups.includes(holds.group))
    })
    // Half of a double episode cannot be left out, but a pack's files can.
    if (files || repeats.length === keys.length) doubled.push(...repeats.map((key) => `${key}: ${title}`))
    for (const key of keys) groupsByEpisode.set(key, [...(groupsByEpisode.get(key) ?? []), holds.group])
  }
  const missed = shows.flatMap(({ name, story }) =>
    ALL_EPISODES.filter((n) => !groupsByEpisode.has(`${name} ${n}`)).map((n) => `${name} ${n} (${story})`),
  )
  return { missed, doubled, unwanted }
}
