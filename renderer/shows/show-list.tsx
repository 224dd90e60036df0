import { LoaderCircle, TriangleAlert } from 'lucide-react'
import { type CSSProperties, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import type { ShowView } from '../../shared/model/show-view'
import { openContextMenu } from '../app/menu-store'
import { showPane } from '../app/navigation'
import { useCompact } from '../ui/compact'
import { indexAfterKey, menuPointOfKey, pointOf } from '../ui/list-keys'
import { useRowsInView } from '../ui/use-rows-in-view'
import { EpisodeStrip, episodeId } from './episode-strip'
import { indexOfPlace } from './episodes'
import { choose, useShows } from './shows-store'

/** A slot is an episode with the gap after it. The strip has a share of its row, of which its two arrows take some. */
const SIZES = { rowHeight: 52, slotWidth: 31, stripShare: 0.48, arrowsWidth: 36 }
const COMPACT_SIZES = { rowHeight: 122, slotWidth: 40, stripShare: 1, arrowsWidth: 68 }

function Initials({ name }: { name: string }): ReactNode {
  const words = name.replace(/^the /i, '').match(/[\p{L}\p{N}]+/gu) ?? []
  const capitalised = words.filter((word) => !/^\p{Ll}/u.test(word))
  const letters = (capitalised.length > 0 ? capitalised : words).slice(0, 2).map(([first]) => first)
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0)
  return (
    <span className="initials" aria-hidden style={{ '--hue': hue } as CSSProperties}>
      {letters.join('').toUpperCase()}
    </span>
  )
}

function Status({ show: { status, needsYou, isSearching } }: { show: ShowView }): ReactNode {
  return (
    <div role="gridcell" className={`status ${needsYou ? 'warn' : 'muted'}`} title={status}>
      {isSearching ? <LoaderCircle className="spinning" /> : needsYou && <TriangleAlert />}
      <span>{isSearching ? 'Searching…' : status}</span>
    </div>
  )
}

/** The shows, a row each. Only the rows in view are drawn, and of each only the episodes that fit. */
export function ShowList(): ReactNode {
  const { listed, chosen, episodes, episode } = useShows()
  const { rowHeight, slotWidth, stripShare, arrowsWidth } = useCompact() ? COMPACT_SIZES : SIZES
  const element = useRef<HTMLDivElement>(null)
  const { first, last, drawn, measure } = useRowsInView(element, rowHeight, listed.length)
  const [stripWidth, setStripWidth] = useState(0)
  const slots = Math.floor((stripWidth - arrowsWidth) / slotWidth)
  const cursor = chosen ? listed.indexOf(chosen) : -1

  useLayoutEffect(() => {
    const list = element.current as HTMLElement
    const observer = new ResizeObserver(() => setStripWidth(Math.round(list.clientWidth * stripShare)))
    observer.observe(list)
    return () => observer.disconnect()
  }, [stripShare])

  function reveal(): void {
    const list = element.current as HTMLElement
    list.scrollTop = Math.min(
      Math.max(list.scrollTop, (cursor + 1) * rowHeight - list.clientHeight),
      cursor * rowHeight,
    )
    measure()
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new choice may move the view.
  useLayoutEffect(reveal, [chosen?.id, listed.length])

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const { key, shiftKey, ctrlKey, metaKey } = event
    const row = listed[indexAfterKey(key, cursor, listed.length, Math.max(last - first - 2, 1)) ?? -1]
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key]
    const menuPoint = menuPointOfKey(event)
    if (row) choose(row)
    else if (direction) {
      const stride = ctrlKey || metaKey ? episodes.length : shiftKey ? 10 : 1
      const index = indexOfPlace(episodes, episode) + direction * stride
      choose(chosen, episodes[Math.min(Math.max(index, 0), episodes.length - 1)])
      reveal()
    } else if (menuPoint) openContextMenu('Show', menuPoint)
    else return
    event.preventDefault()
  }

  function line(index: number): ReactNode {
    const show = listed[index] as ShowView
    const isChosen = show === chosen
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: Enter in the list does the same.
      <div
        key={show.id}
        id={`show-${show.id}`}
        role="row"
        aria-rowindex={index + 1}
        aria-selected={isChosen}
        style={{ top: index * rowHeight, height: rowHeight }}
        onMouseDown={() => choose(show)}
        onClick={({ target }) => (target as Element).closest('.more') || showPane('shows', 1)}
        onContextMenu={(event) => {
          // A long press sends no mouse down.
          event.preventDefault()
          choose(show)
          openContextMenu('Show', pointOf(event))
        }}
      >
        <div role="rowheader" className="row">
          <Initials name={show.name} />
          <div className="grow" title={`${show.name}\n${show.summary}`}>
            <div className="name clipped">{show.name}</div>
            <div className="hint clipped">{show.summary}</div>
          </div>
        </div>
        <EpisodeStrip
          show={show}
          episodes={isChosen ? episodes : show.episodes}
          chosen={isChosen ? episode : null}
          slots={slots}
        />
        <Status show={show} />
      </div>
    )
  }

  const active = chosen && drawn.includes(cursor) && (episode ? episodeId(chosen, episode) : `show-${chosen.id}`)
  return (
    <div
      ref={element}
      className="shows"
      role="grid"
      tabIndex={0}
      aria-label="Shows"
      aria-rowcount={listed.length}
      aria-activedescendant={active || undefined}
      style={{ '--strip': `${stripWidth}px` } as CSSProperties}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" style={{ height: listed.length * rowHeight }}>
        {drawn.map(line)}
      </div>
    </div>
  )
}
