import type { ReactNode } from 'react'
import { changeLayout, useSettings } from '../settings/settings-store'
import { Splitter, useDraggedSize } from './splitter'

/** The pane under a list. Its height is remembered. */
export function BottomPane({
  label,
  setting,
  children,
}: {
  label: string
  setting: 'readerHeight' | 'detailsHeight'
  children: ReactNode
}): ReactNode {
  const [height, onDrag] = useDraggedSize(useSettings(({ layout }) => layout[setting]))
  return (
    <>
      <Splitter
        label={`Height of ${label}`}
        grows="up"
        size={height}
        min={120}
        max={700}
        onDrag={onDrag}
        onDone={(size) => changeLayout({ [setting]: size })}
      />
      <section className="bottom-pane" aria-label={label} style={{ height }}>
        {children}
      </section>
    </>
  )
}
