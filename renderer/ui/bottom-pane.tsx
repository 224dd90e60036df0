import type { ReactNode } from 'react'
import { changeLayout, useSettings } from '../settings/settings-store'
import { useCompact } from './compact'
import { Splitter, useDraggedSize } from './splitter'

/** The pane under a list. Its height is remembered. In the compact layout it covers the list, while it is open. */
export function BottomPane({
  label,
  setting,
  isOpen,
  children,
}: {
  label: string
  setting: 'readerHeight' | 'detailsHeight'
  isOpen: boolean
  children: ReactNode
}): ReactNode {
  const [height, onDrag] = useDraggedSize(useSettings(({ layout }) => layout[setting]))
  if (useCompact())
    return (
      isOpen && (
        <section className="bottom-pane" aria-label={label} tabIndex={-1}>
          {children}
        </section>
      )
    )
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
