import { ChevronLeft, ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { namePlace } from '../../shared/rules/shows/place'
import { IconButton } from '../ui/button'
import { indexOfPlace, STATE_WORDS } from './episodes'
import { choose, useShows } from './shows-store'

/** Moves between a show's episodes in the compact layout, where the pane covers the strip. */
export function EpisodeChooser(): ReactNode {
  const { chosen, episodes, episode } = useShows()
  if (!episode) return null
  const index = indexOfPlace(episodes, episode)
  const move = (to: number): void => choose(chosen, episodes[to])
  return (
    <div className="row">
      <IconButton icon={ChevronLeft} label="Previous episode" disabled={index <= 0} onClick={() => move(index - 1)} />
      <select aria-label="Episode" value={index} onChange={({ target }) => move(target.selectedIndex)}>
        {episodes.map((one, at) => (
          <option key={namePlace(one)} value={at}>
            {namePlace(one)}: {STATE_WORDS[one.state]}
          </option>
        ))}
      </select>
      <IconButton
        icon={ChevronRight}
        label="Next episode"
        disabled={index >= episodes.length - 1}
        onClick={() => move(index + 1)}
      />
    </div>
  )
}
