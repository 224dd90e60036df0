import { useEffect, useState } from 'react'
import { SECOND } from '../../shared/util/units'
import { call, onChange } from '../app/bridge'
import { paced } from '../app/live'
import { useNavigation } from '../app/navigation'
import { SHOW_TOPICS, useShows } from './shows-store'

/** Counting reads every stored title, so it lets the window's first lists go first. */
const START_DELAY_MS = SECOND
/** Reading an article is a change too, and a count that nobody is waiting for need not follow each one. */
const REST_MS = 2 * SECOND

/** How many shows need the user. While the Shows tab is open, its list tells. */
export function useNeedingYou(): number {
  const isOpen = useNavigation(({ view }) => view === 'shows')
  const listed = useShows(({ all }) => all?.filter(({ needsYou }) => needsYou).length)
  const [count, setCount] = useState(0)
  useEffect(() => {
    if (isOpen) return listed === undefined ? undefined : setCount(listed)
    let isWatching = true
    const recount = paced(async () => {
      // A failure is shown by the tab itself, once it is opened.
      const answer = isWatching && (await call('shows.needingYou', {}).catch(() => null))
      if (answer && isWatching) setCount(answer.count)
    })
    let timer: ReturnType<typeof setTimeout> | undefined
    const schedule = (delay: number): void => {
      timer ??= setTimeout(() => {
        timer = undefined
        void recount()
      }, delay)
    }
    schedule(START_DELAY_MS)
    const stop = onChange(SHOW_TOPICS, () => schedule(REST_MS))
    return () => {
      isWatching = false
      clearTimeout(timer)
      stop()
    }
  }, [isOpen, listed])
  return count
}
