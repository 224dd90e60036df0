import { Ellipsis } from 'lucide-react'
import type { KeyboardEvent, ReactNode } from 'react'
import { type CommandId, commands } from '../../shared/api/commands'
import type { ReleaseView } from '../../shared/model/show-view'
import { isDownloaded } from '../../shared/model/take'
import { describePlace } from '../../shared/rules/shows/show-words'
import { formatSize, plural } from '../../shared/util/units'
import { isEnabled, runCommand } from '../app/actions'
import { openContextMenu } from '../app/menu-store'
import { focusView } from '../app/navigation'
import { attempt } from '../app/toasts'
import { VerdictRow } from '../rules/verdict-row'
import { stateInWords } from '../transfers/progress'
import { showTransfer, useTransfer } from '../transfers/transfers-store'
import { Button, IconButton } from '../ui/button'
import { useCompact } from '../ui/compact'
import { withTilde } from '../ui/home'
import { indexAfterKey } from '../ui/list-keys'
import { Problem } from '../ui/notes'
import { EpisodeChooser } from './episode-chooser'
import { takeRelease } from './show-actions'
import { currentDetails, reloadShows, useShows } from './shows-store'

const BUTTONS: [CommandId, string][] = [
  ['tryAnother', 'Try another'],
  ['markHad', 'I have it'],
  ['markSkipped', 'Skip it'],
  ['unmark', 'Take the mark back'],
  ['searchShow', 'Search again'],
  ['editShowRule', 'Edit rule…'],
]

function Release({ showId, release }: { showId: string; release: ReleaseView }): ReactNode {
  const { articleId, title, size, seeders, take } = release
  const isAdded = take !== null && isDownloaded(take)
  const transfer = useTransfer(isAdded && !take.setAside ? take.infoHash : null)
  const label = isAdded || take?.status === 'failed' ? 'Try again' : 'Take this'
  function onTake(): void {
    focusView()
    attempt(takeRelease(showId, articleId).then(reloadShows))
  }
  const after = (
    <>
      {transfer && transfer.progress < 1 && <span className="accent figures">{stateInWords(transfer)}</span>}
      <span className="muted figures size">{size ? formatSize(size) : ''}</span>
      <span className="muted figures seeders">{seeders === null ? '' : plural(seeders, 'seeder')}</span>
      {transfer ? (
        <Button onClick={() => showTransfer(transfer.infoHash)}>Show transfer</Button>
      ) : (
        <Button aria-label={`${label}: ${title}`} onClick={onTake}>
          {label}
        </Button>
      )}
    </>
  )
  return (
    <VerdictRow verdict={release} after={after}>
      <span className="selectable">{title}</span>
    </VerdictRow>
  )
}

/** The arrows walk the releases, and Esc goes back to the shows. */
function onReleasesKey(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll('button')]
  const next =
    buttons[indexAfterKey(event.key, buttons.indexOf(event.target as HTMLButtonElement), buttons.length) ?? -1]
  if (next) next.focus()
  else if (event.key === 'Escape' || event.key === 'ArrowLeft') focusView()
  else return
  event.preventDefault()
}

/** How the chosen episode stands, each release of it, and what can be done. */
export function EpisodePane(): ReactNode {
  const state = useShows()
  const { chosen, episode } = state
  const { value, error } = currentDetails(state) ?? {}
  const isCompact = useCompact()
  if (!chosen) return null
  function run(id: CommandId): void {
    // The button may be gone once it has done its work, and the focus with it.
    focusView()
    runCommand(id)
  }
  return (
    <div className="episode-pane">
      {isCompact && <EpisodeChooser />}
      <div className="row episode-head">
        <h2 className="grow" title={chosen.name}>
          <span className="clipped">{chosen.name}</span>
          {episode && <span>, {describePlace(episode)}</span>}
        </h2>
        {BUTTONS.filter(([id]) => isEnabled(id) || id === 'searchShow').map(([id, label]) => (
          <Button
            key={id}
            title={`${label} (${commands[id].keys?.[0]})`}
            disabled={!isEnabled(id)}
            onClick={() => run(id)}
          >
            {label}
          </Button>
        ))}
        <IconButton
          icon={Ellipsis}
          label="More for this show"
          aria-haspopup="menu"
          onClick={({ currentTarget }) => {
            const { left, bottom } = currentTarget.getBoundingClientRect()
            focusView()
            openContextMenu('Show', { x: left, y: bottom })
          }}
        />
      </div>
      {error && <Problem>{error}</Problem>}
      <p className="muted selectable" role="status">
        {episode
          ? withTilde(value?.sentence ?? '')
          : 'No episode has been seen yet. They appear here as your feeds list them.'}
      </p>
      {value && value.releases.length > 0 && (
        <ul className="verdicts releases" aria-label="Releases" onKeyDown={onReleasesKey}>
          {value.releases.map((release) => (
            <Release key={release.articleId} showId={chosen.id} release={release} />
          ))}
        </ul>
      )}
    </div>
  )
}
