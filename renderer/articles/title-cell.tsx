import { ChevronDown, ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ArticleRow, RowGroup } from '../../shared/model/article-view'
import { plural } from '../../shared/util/units'
import { focusInView } from '../app/navigation'
import { TakeGlyph } from '../history/take-glyph'
import { useSettings } from '../settings/settings-store'
import { setOpen } from './articles-store'
import { Terms } from './terms'

/** For the mouse. The list keeps the focus, and its arrows do the same. */
function Handle({ group }: { group: RowGroup }): ReactNode {
  return (
    <button
      type="button"
      className="handle"
      tabIndex={-1}
      aria-label={`${plural(group.ids.length, 'release')} of ${group.show} ${group.episode}`}
      aria-expanded={group.isOpen}
      onFocus={() => focusInView('[role=grid]')}
      onClick={() => setOpen(group, !group.isOpen)}
      onDoubleClick={(event) => event.stopPropagation()}
    >
      {group.isOpen ? <ChevronDown /> : <ChevronRight />}
      {group.ids.length}
    </button>
  )
}

function Badges({ row: { resolutions, releaseGroups, group } }: { row: ArticleRow }): ReactNode {
  const [best, ...lower] = resolutions.map((resolution) => `${resolution}p`)
  const [first, second] = releaseGroups
  return (
    <>
      {first && (
        <span
          className={`chip clipped release-group ${group?.isOpen ? '' : 'wide-only'}`}
          title={`Released by ${releaseGroups.join(', ')}`}
        >
          {second ? plural(releaseGroups.length, 'group') : first}
        </span>
      )}
      {best && (
        <span className="chip" title={[best, ...lower].join(', ')}>
          {lower.length > 0 ? `${resolutions.at(-1)}–${best}` : best}
        </span>
      )}
    </>
  )
}

export function TitleCell({ row }: { row: ArticleRow }): ReactNode {
  const { id, group, read, updated, freeleech, isPrivate, takeStatus, delivery, addedHash } = row
  const isGrouped = useSettings(({ layout }) => layout.groupEpisodes)
  const closed = group?.isOpen === false ? group : undefined
  const title = closed?.show ?? row.title
  const isLater = group?.isOpen && group.ids[0] !== id
  return (
    <>
      <TakeGlyph status={takeStatus} delivery={delivery} infoHash={addedHash} />
      {group && !isLater ? (
        <Handle group={group} />
      ) : (
        isGrouped && <span className={isLater ? 'handle later' : 'handle'} />
      )}
      <span className="title clipped" title={title}>
        {title || 'Untitled'}
      </span>
      {closed && <span className="title episode-name">{closed.episode}</span>}
      <span className="badges">
        {updated && <span className="chip">Updated</span>}
        <Terms freeleech={freeleech} isPrivate={isPrivate} />
        <Badges row={row} />
      </span>
      {!read && <span className="unseen">unread</span>}
    </>
  )
}
