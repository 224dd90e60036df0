import { Plus, TriangleAlert } from 'lucide-react'
import { type ComponentProps, type CSSProperties, type KeyboardEvent, type ReactNode, useMemo } from 'react'
import { isFailing } from '../../shared/model/feed'
import { plural } from '../../shared/util/units'
import { runCommand } from '../app/actions'
import { openContextMenu } from '../app/menu-store'
import { focusInView, showPane } from '../app/navigation'
import { enterArticles } from '../articles/articles-store'
import { Button } from '../ui/button'
import { choiceOfTap, useChoosing } from '../ui/choosing'
import { useCompact } from '../ui/compact'
import { SearchBox } from '../ui/fields'
import { Keys } from '../ui/keys'
import { ListBox } from '../ui/list-box'
import { indexAfterKey, pointOf } from '../ui/list-keys'
import { chooseRow, chosenFolder, narrowFeeds, setFolderOpen, useFeedList } from './feed-choice'
import { useFeedDrag } from './feed-drag'
import { FeedRow } from './feed-row'
import { ALL, folderRowId, type Row } from './feed-rows'
import { statusOf, useFeeds } from './feeds-store'

function onKeyDown(event: KeyboardEvent): void {
  const { rows, chosen } = useFeedList.getState()
  const { key, shiftKey } = event
  const index = rows.findIndex(({ id }) => id === chosen.cursorId)
  const { folder, depth = 0 } = rows[index] ?? {}
  const next = indexAfterKey(key, index, rows.length)
  if (next !== null) chooseRow(next, shiftKey ? 'extend' : 'only')
  else if (key === 'a' && (event.ctrlKey || event.metaKey)) chooseRow(Math.max(index, 0), 'all')
  else if (key === 'ArrowRight' && folder && !folder.isOpen) setFolderOpen(folder.path, true)
  else if (key === 'ArrowRight') enterArticles()
  else if (key === 'ArrowLeft' && folder?.isOpen) setFolderOpen(folder.path, false)
  else if (key === 'ArrowLeft')
    chooseRow(
      rows.findLastIndex((row, at) => at < index && row.depth < depth),
      'only',
    )
  else if (key === 'F2' && chosenFolder()) runCommand('renameFolder')
  else if (key === 'Delete' && chosenFolder()) runCommand('removeFolder')
  else return
  event.preventDefault()
}

/** A press within several chosen rows keeps them, for a drag or the menu. Only the click narrows the choice. */
function mouseProps(index: number, isAmongSeveral: boolean): ComponentProps<'div'> {
  return {
    onMouseDown({ shiftKey, ctrlKey, metaKey }) {
      const how = shiftKey ? 'extend' : ctrlKey || metaKey ? 'toggle' : 'only'
      if (how !== 'only' || !isAmongSeveral) chooseRow(index, how)
    },
    onClick: ({ shiftKey, ctrlKey, metaKey }) =>
      isAmongSeveral && !(shiftKey || ctrlKey || metaKey) && chooseRow(index, 'only'),
  }
}

/** A tap opens the row's articles, unless several rows are being chosen. */
function tapProps(index: number): ComponentProps<'div'> {
  return {
    onMouseDown: undefined,
    onDoubleClick: undefined,
    onClick({ target }) {
      if ((target as Element).closest('.twisty')) return
      const how = choiceOfTap()
      chooseRow(index, how ?? 'only')
      if (how === null) showPane('rss', 1)
    },
    onContextMenu(event) {
      event.preventDefault()
      if (useChoosing.getState() !== 'on') chooseRow(index, 'only')
      openContextMenu('Feed', pointOf(event))
    },
  }
}

function titleOf({ name, feed, folder, feeds }: Row): string | undefined {
  return feed ? `${name}: ${statusOf(feed)}` : folder && `${folder.path}: ${plural(feeds.length, 'feed')}`
}

function Narrowing(): ReactNode {
  const words = useFeedList((state) => state.words)
  const failingOnly = useFeedList((state) => state.failingOnly)
  const failing = useFeeds((feeds) => feeds?.filter(isFailing).length ?? 0)
  return (
    <div className="feed-narrowing">
      <SearchBox
        label="Filter feeds"
        value={words}
        onChange={(words) => narrowFeeds({ words })}
        onDown={() => focusInView('.feeds')}
      />
      {(failing > 0 || failingOnly) && (
        <Button
          icon={TriangleAlert}
          aria-pressed={failingOnly}
          title={failingOnly ? 'List every feed' : 'List only the feeds that fail'}
          onClick={() => narrowFeeds({ failingOnly: !failingOnly })}
        >
          {failing.toLocaleString('en')} failing
        </Button>
      )}
    </div>
  )
}

export function FeedList({ width }: { width: number }): ReactNode {
  const { rows, chosen } = useFeedList()
  const isCompact = useCompact()
  const hasFeeds = useFeeds((feeds) => Boolean(feeds?.length))
  const { target, dragProps } = useFeedDrag()
  const targetId = target === null ? null : target ? folderRowId(target) : ALL
  const items = useMemo(() => rows.map((row, index) => ({ id: row.id, row, index })), [rows])
  return (
    <div className="sidebar" style={isCompact ? undefined : { width }}>
      {hasFeeds && <Narrowing />}
      <ListBox
        label="Feeds"
        className="feeds"
        isMultiple
        mayBeLong
        items={items}
        chosenId={chosen.cursorId}
        onChoose={({ index }) => chooseRow(index, 'only')}
        onOpen={({ row: { folder } }) => (folder ? setFolderOpen(folder.path, !folder.isOpen) : enterArticles())}
        onMenu={(point) => openContextMenu('Feed', point)}
        onKeyDown={onKeyDown}
        optionProps={({ id, row, index }) => ({
          title: titleOf(row),
          'aria-selected': chosen.ids.has(id),
          className: [row.folder && 'folder', row.startsFiltered && 'first-filtered', id === targetId && 'drop-target']
            .filter(Boolean)
            .join(' '),
          style: row.depth > 0 ? ({ '--depth': row.depth } as CSSProperties) : undefined,
          ...(isCompact
            ? tapProps(index)
            : { ...mouseProps(index, chosen.ids.size > 1 && chosen.ids.has(id)), ...dragProps(row) }),
        })}
      >
        {({ row }) => <FeedRow row={row} />}
      </ListBox>
      {hasFeeds && rows.length === 1 && (
        <div className="hint no-feeds-found" role="status">
          No feed matches
        </div>
      )}
      <Button icon={Plus} onClick={() => runCommand('addFeed')}>
        Add feed… <Keys of="addFeed" />
      </Button>
    </div>
  )
}
