import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { FeedView } from '../../shared/model/feed'
import { remember } from '../../shared/util/collections'
import { call } from '../app/bridge'

const PIXELS = 32
const asked = new Map<string, Promise<ImageBitmap | null>>()
const loaded = new Map<string, ImageBitmap>()

async function load(id: string): Promise<ImageBitmap | null> {
  const encoded = await call('feeds.icon', { id })
  if (!encoded) return null
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0))
  return createImageBitmap(new Blob([bytes]), { resizeWidth: PIXELS, resizeHeight: PIXELS, resizeQuality: 'high' })
}

/** The site's icon once its row has been in view, and `children` without one. It is drawn, as the page may load no images. */
export function FeedIcon({ feed, children }: { feed: FeedView; children: ReactNode }): ReactNode {
  const { id, url, checkedAt } = feed
  const key = `${id} ${url} ${checkedAt === null}`
  const [, setLoadedKey] = useState('')
  const place = useRef<HTMLSpanElement>(null)
  const picture = loaded.get(key)
  useEffect(() => {
    if (!place.current || loaded.has(key)) return
    const observer = new IntersectionObserver(async (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return
      observer.disconnect()
      const found = await remember(asked, key, () => load(id).catch(() => null))
      if (found && loaded.set(key, found)) setLoadedKey(key)
    })
    observer.observe(place.current)
    return () => observer.disconnect()
  }, [id, key])
  return (
    <span ref={place} className="feed-icon" aria-hidden>
      {picture ? (
        <canvas
          key={key}
          width={PIXELS}
          height={PIXELS}
          ref={(canvas) => {
            canvas?.getContext('2d')?.reset()
            canvas?.getContext('2d')?.drawImage(picture, 0, 0)
          }}
        />
      ) : (
        children
      )}
    </span>
  )
}
