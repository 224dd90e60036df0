import { type ComponentProps, type DragEvent, useState } from 'react'
import { isWithin, namesOf, parentOf, pathOf } from '../../shared/model/feed-folder'
import { attempt } from '../app/toasts'
import { chosenFeeds, chosenFolder } from './feed-choice'
import type { Row } from './feed-rows'
import { changeFeeds, renameFolder } from './many-feeds'

const DRAG_TYPE = 'application/x-weir-feeds'

/** Dropping on a feed means its folder, and on All feeds no folder. */
const folderAt = ({ folder, feed }: Row): string => folder?.path ?? feed?.folder ?? ''

async function moveChosenTo(folder: string): Promise<void> {
  const dragged = chosenFolder()
  const feeds = chosenFeeds().filter((feed) => feed.folder !== folder)
  if (dragged === undefined) return feeds.length > 0 ? changeFeeds(feeds, { folder }) : undefined
  if (!isWithin(folder, dragged) && folder !== parentOf(dragged))
    await renameFolder(dragged, pathOf([...namesOf(folder), ...namesOf(dragged).slice(-1)]))
}

/** Drags what is chosen in the feed list into a folder. `target` is the folder under the pointer. */
export function useFeedDrag(): { target: string | null; dragProps(row: Row): ComponentProps<'div'> } {
  const [target, setTarget] = useState<string | null>(null)
  const isOurs = ({ dataTransfer }: DragEvent): boolean => dataTransfer.types.includes(DRAG_TYPE)
  const dragProps = (row: Row): ComponentProps<'div'> => ({
    draggable: Boolean(row.feed ?? row.folder),
    onDragStart: ({ dataTransfer }) => dataTransfer.setData(DRAG_TYPE, row.id),
    onDragEnter: (event) => isOurs(event) && setTarget(folderAt(row)),
    onDragEnd: () => setTarget(null),
    onDrop(event) {
      if (!isOurs(event)) return
      event.preventDefault()
      setTarget(null)
      attempt(moveChosenTo(folderAt(row)))
    },
  })
  return { target, dragProps }
}
