import { ArrowDown, ChevronLeft, ChevronRight, Clock, type LucideIcon, TriangleAlert } from 'lucide-react'
import { type CSSProperties, Fragment, type ReactNode } from 'react'
import type { EpisodeState, EpisodeView, ShowView } from '../../shared/model/show-view'
import { namePlace } from '../../shared/rules/shows/place'
import { formatPercent } from '../../shared/util/units'
import { useTransfer } from '../transfers/transfers-store'
import { figureOf, fittingRun, indexOfPlace, mostUrgent, STATE_WORDS, sectionOf, titleOf } from './episodes'
import { choose } from './shows-store'

/** The other states differ by their outline or fill. */
const BADGES: Partial<Record<EpisodeState, LucideIcon>> = {
  downloading: ArrowDown,
  waiting: Clock,
  missing: TriangleAlert,
  late: TriangleAlert,
}

export const episodeId = (show: ShowView, episode: EpisodeView): string => `episode-${show.id}-${namePlace(episode)}`

function Episode({ show, episode, isChosen }: { show: ShowView; episode: EpisodeView; isChosen: boolean }): ReactNode {
  const { state, infoHash } = episode
  const progress = useTransfer(infoHash ?? null)?.progress
  const share = progress === undefined ? '' : formatPercent(progress)
  const label = `${titleOf(show.name, episode)}: ${STATE_WORDS[state]} ${share}`.trim()
  const figure = String(figureOf(episode))
  const Badge = BADGES[state]
  return (
    <div
      id={episodeId(show, episode)}
      role="gridcell"
      aria-label={label}
      aria-selected={isChosen}
      title={label}
      className={`episode ${state} ${figure.length > 3 ? 'long' : ''}`}
      style={{ '--share': `${(progress ?? 0) * 100}%` } as CSSProperties}
      onMouseDown={(event) => {
        event.stopPropagation()
        choose(show, episode)
      }}
    >
      {figure}
      {Badge && <Badge />}
    </div>
  )
}

/** Says that the strip goes on, and moves there when clicked. The arrow keys do the same. */
function More({ icon: Icon, show, next }: { icon: LucideIcon; show: ShowView; next?: EpisodeView }): ReactNode {
  return (
    <span
      className="more"
      aria-hidden
      onMouseDown={(event) => {
        event.stopPropagation()
        choose(show, next)
      }}
    >
      {next && <Icon />}
    </span>
  )
}

interface Props {
  show: ShowView
  episodes: EpisodeView[]
  chosen: EpisodeView | null
  /** How many episodes and labels there is room for. */
  slots: number
}

export function EpisodeStrip({ show, episodes, chosen, slots }: Props): ReactNode {
  const { start, end } = fittingRun(episodes, indexOfPlace(episodes, chosen ?? mostUrgent(episodes) ?? null), slots)
  const run = episodes.slice(start, end)
  const sections = run.map(sectionOf)
  return (
    <div className="strip">
      <More icon={ChevronLeft} show={show} next={episodes[start - 1]} />
      {run.map((episode, at) => (
        <Fragment key={namePlace(episode)}>
          {sections[at] !== sections[at - 1] && (
            <span className="section" aria-hidden>
              {sections[at]}
            </span>
          )}
          <Episode show={show} episode={episode} isChosen={episode === chosen} />
        </Fragment>
      ))}
      <More icon={ChevronRight} show={show} next={episodes[end]} />
    </div>
  )
}
