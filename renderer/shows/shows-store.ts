import { create } from 'zustand'
import type { Topic } from '../../shared/api/events'
import type { Place } from '../../shared/model/show'
import type { EpisodeDetails, EpisodeView, ShowQuestion, ShowView } from '../../shared/model/show-view'
import { showKey } from '../../shared/release/show-key'
import { messageOf } from '../../shared/util/errors'
import { call, onChange } from '../app/bridge'
import { coalesce, paced } from '../app/live'
import { returnToList } from '../app/navigation'
import { indexOfPlace, mostUrgent } from './episodes'

export const SHOW_TOPICS: Topic[] = ['shows', 'history', 'articles', 'rules']
/** How many episodes each show is listed with. The rest are fetched for the chosen show alone. */
const LISTED_EPISODES = 40

export const SCOPES = {
  All: () => true,
  'Needs you': (show: ShowView) => show.needsYou,
  Quiet: (show: ShowView) => show.isQuiet,
}
export type Scope = keyof typeof SCOPES

interface Shows {
  /** By name. Null until the first answer. */
  all: ShowView[] | null
  filter: string
  scope: Scope
  /** Those that the filter and the scope let through. */
  listed: ShowView[]
  chosen: ShowView | null
  /** The chosen show's: all of them, once they have come. */
  episodes: EpisodeView[]
  episode: EpisodeView | null
  /** Of the chosen episode, or of the one before until its own have come. */
  details: { showId: string; place: Place; value?: EpisodeDetails; error?: string } | null
}

export const useShows = create<Shows>(() => ({
  all: null,
  filter: '',
  scope: 'All',
  listed: [],
  chosen: null,
  episodes: [],
  episode: null,
  details: null,
}))

const byName = new Intl.Collator(undefined, { numeric: true })
const isCut = (show: ShowView): boolean => show.episodes.length < show.episodeCount

function select(chosen: ShowView | null, episodes: EpisodeView[], place: Place | null): void {
  const episode = episodes[indexOfPlace(episodes, place)] ?? mostUrgent(episodes) ?? null
  useShows.setState({ chosen, episodes, episode })
}

const loadEpisodes = coalesce(async () => {
  const asked = useShows.getState().chosen
  // The show may be gone by now, which the next list tells.
  const whole = asked && isCut(asked) && (await call('shows.get', { id: asked.id }).catch(() => null))
  const { chosen, episode } = useShows.getState()
  if (whole && chosen?.id === asked.id) select(chosen, whole.episodes, episode)
})

const loadDetails = coalesce(async () => {
  const { chosen, episode } = useShows.getState()
  if (!chosen || !episode) return
  const answer = await call('shows.episode', { id: chosen.id, place: episode }).then(
    (value) => ({ value }),
    (error) => ({ error: messageOf(error) }),
  )
  useShows.setState({ details: { showId: chosen.id, place: episode, ...answer } })
})

/** Without a place, another show opens on its most urgent episode. */
export function choose(show: ShowView | null, place?: Place): void {
  const { chosen, episodes, episode } = useShows.getState()
  const isSame = show !== null && show.id === chosen?.id
  select(show, isSame && isCut(show) ? episodes : (show?.episodes ?? []), place ?? (isSame ? episode : null))
  void loadDetails()
  if (show !== chosen) void loadEpisodes()
}

/** When the chosen show leaves the list, the one that takes its place is chosen. */
export function listShows(changes: Partial<Pick<Shows, 'all' | 'filter' | 'scope'>>): void {
  const before = useShows.getState()
  const { all, filter, scope, chosen } = { ...before, ...changes }
  const words = filter.split(/\s+/).filter(Boolean).map(showKey)
  const hasWords = ({ name, names }: ShowView): boolean =>
    words.every((word) => [name, ...names].some((one) => showKey(`.${one}`).includes(word)))
  const listed = (all ?? []).filter(SCOPES[scope]).filter(hasWords)
  const index = chosen && changes.all ? before.listed.indexOf(chosen) : listed.findIndex(SCOPES['Needs you'])
  if (chosen && !listed.some(({ id }) => id === chosen.id)) returnToList('shows')
  useShows.setState({ ...changes, listed })
  choose(listed.find(({ id }) => id === chosen?.id) ?? listed[Math.max(index, 0)] ?? listed.at(-1) ?? null)
}

export const reloadShows = coalesce(async () => {
  const all = await call('shows.list', { latest: LISTED_EPISODES })
  listShows({ all: all.sort((a, b) => byName.compare(a.name, b.name)) })
})
const reloadPaced = paced(reloadShows)

/** Keeps the list current, until the function that it gives is called. */
export function watchShows(): () => void {
  void reloadShows()
  return onChange(SHOW_TOPICS, reloadPaced)
}

/** Chooses the show, clearing any filter that hides it. */
export async function revealShow(id: string): Promise<void> {
  await reloadShows()
  if (!useShows.getState().listed.some((show) => show.id === id)) listShows({ filter: '', scope: 'All' })
  const show = useShows.getState().listed.find((one) => one.id === id)
  if (show) choose(show)
}

/** The chosen episode's details, once they have come. */
export function currentDetails({ chosen, episode, details }: Shows): Shows['details'] {
  return episode && details?.showId === chosen?.id && indexOfPlace([episode], details?.place ?? null) === 0
    ? details
    : null
}

/** The question that the tab asks: the chosen show's, or else the first. */
export function currentQuestion({ chosen, all }: Shows): ShowQuestion | undefined {
  return chosen?.questions[0] ?? all?.find(({ questions }) => questions.length > 0)?.questions[0]
}
