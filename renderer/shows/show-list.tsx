import { LoaderCircle, TriangleAlert } from 'lucide-react'
import { type CSSProperties, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import type { ShowView } from '../../shared/model/show-view'
import { openContextMenu } from '../app/context-menu'
import { indexAfterKey, menuPointOfKey, pointOf } from '../ui/list-keys'
import { useRowsInView } from '../ui/use-rows-in-view'
import { EpisodeStrip, episodeId } from './episode-strip'
import { indexOfPlace } from './episodes'
import { choose, useShows } from './shows-store'

const ROW_HEIGHT = 52
/** An episode with the gap after it. */
const SLOT_WIDTH = 31
/** The strip's share of a row, and what its two arrows take of that. */
const STRIP_SHARE = 0.48
const ARROWS_WIDTH = 36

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
  const element = useRef<HTMLDivElement>(null)
  const { first, last, drawn, measure } = useRowsInView(element, ROW_HEIGHT, listed.length)
  const [stripWidth, setStripWidth] = useState(0)
  const slots = Math.floor((stripWidth - ARROWS_WIDTH) / SLOT_WIDTH)
  const cursor = chosen ? listed.indexOf(chosen) : -1

  useLayoutEffect(() => {
    const list = element.current as HTMLElement
    const observer = new ResizeObserver(() => setStripWidth(Math.round(list.clientWidth * STRIP_SHARE)))
    observer.observe(list)
    return () => observer.disconnect()
  }, [])

  function reveal(): void {
    const list = element.current as HTMLElement
    list.scrollTop = Math.min(
      Math.max(list.scrollTop, (cursor + 1) * ROW_HEIGHT - list.clientHeight),
      cursor * ROW_HEIGHT,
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
      <div
        key={show.id}
        id={`show-${show.id}`}
        role="row"
        aria-rowindex={index + 1}
        aria-selected={isChosen}
        style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
        onMouseDown={() => choose(show)}
        onContextMenu={(event) => openContextMenu('Show', pointOf(event))}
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
      <div role="rowgroup" style={{ height: listed.length * ROW_HEIGHT }}>
        {drawn.map(line)}
      </div>
    </div>
  )
}
