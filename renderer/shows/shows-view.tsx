import { CircleHelp, Plus, SearchCheck, Tv } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { runCommand } from '../app/actions'
import { useDialogs } from '../app/dialogs'
import { focusView, usePane } from '../app/navigation'
import { attempt } from '../app/toasts'
import { AutoDownloadOff } from '../rules/auto-download-off'
import { BottomPane } from '../ui/bottom-pane'
import { Button } from '../ui/button'
import { isCompact } from '../ui/compact'
import { SearchBox } from '../ui/fields'
import { Banner, Empty } from '../ui/notes'
import { ScopeTabs } from '../ui/scope-tabs'
import { EpisodePane } from './episode-pane'
import { showActions } from './show-actions'
import { ShowList } from './show-list'
import { currentQuestion, listShows, SCOPES, type Scope, useShows, watchShows } from './shows-store'

const NONE_IN_SCOPE: Record<Scope, [title: string, text: string]> = {
  All: ['No show has those words', 'Try fewer words.'],
  'Needs you': [
    'Nothing needs you',
    'A show is listed here when an episode is missing, late or stalled, or Weir has a question.',
  ],
  Quiet: [
    'No show has gone quiet',
    'A show is listed here when nothing new has come for several times the usual wait.',
  ],
}

function Toolbar(): ReactNode {
  const { all, filter, scope } = useShows()
  const [isFinding, setFinding] = useState(false)
  function findMissing(): void {
    if (isFinding) return
    setFinding(true)
    attempt(showActions.findMissing.run().finally(() => setFinding(false)))
  }
  return (
    <div className="toolbar">
      <SearchBox
        label="Filter shows"
        value={filter}
        onChange={(filter) => listShows({ filter })}
        onDown={focusView}
        onEnter={focusView}
      />
      <ScopeTabs scopes={SCOPES} items={all} value={scope} onChange={(scope) => listShows({ scope })} />
      <span className="grow" />
      <Button icon={SearchCheck} onClick={findMissing}>
        <span className={isFinding ? undefined : 'label'}>{isFinding ? 'Searching…' : 'Find missing'}</span>
      </Button>
      <Button icon={Plus} look="primary" onClick={() => runCommand('followByName')}>
        Follow a show…
      </Button>
    </div>
  )
}

/** One question at a time, so that the list keeps its room. */
function Question(): ReactNode {
  const asked = useShows(currentQuestion)
  const count = useShows(({ all }) => all?.reduce((sum, { questions }) => sum + questions.length, 0) ?? 0)
  if (!asked) return null
  function answer(command: 'answerYes' | 'answerNo'): void {
    focusView()
    runCommand(command)
  }
  const buttons = (
    <>
      <Button onClick={() => answer('answerYes')}>{asked.yes}</Button>
      <Button onClick={() => answer('answerNo')}>No</Button>
    </>
  )
  return (
    <Banner icon={CircleHelp} action={buttons}>
      <strong>{asked.question}</strong> {asked.detail} {count > 1 && `(1 of ${count} questions)`}
    </Banner>
  )
}

function NoShows(): ReactNode {
  const actions = (
    <>
      <Button look="primary" onClick={() => runCommand('followByName')}>
        Follow a show…
      </Button>
      <Button onClick={() => runCommand('showRss')}>Pick an episode in RSS</Button>
    </>
  )
  return (
    <Empty icon={Tv} title="Follow a show, and get each episode once" actions={actions}>
      {isCompact() ? 'Tap Follow…' : 'Press L'} on any episode in your feeds, or name the show. Weir takes the new
      episodes, searches for those that it missed, and shows here what you have.
    </Empty>
  )
}

export function ShowsView(): ReactNode {
  const total = useShows(({ all }) => all?.length)
  const isNoneListed = useShows(({ listed }) => listed.length === 0)
  const [title, text] = useShows(({ filter, scope }) => NONE_IN_SCOPE[filter.trim() ? 'All' : scope])
  const hasDialog = useDialogs((open) => open.length > 0)
  const pane = usePane('shows')
  useEffect(watchShows, [])
  // The list comes after the tab has opened, and goes with its last show. The focus is then nowhere, or still on the tab.
  // biome-ignore lint/correctness/useExhaustiveDependencies: these say when the list comes or goes, and when it can take the focus.
  useEffect(() => {
    if (document.activeElement?.matches('body, .top-bar *, [hidden] *')) focusView()
  }, [total, isNoneListed, hasDialog])

  if (total === undefined) return null
  if (total === 0) return <NoShows />
  return (
    <div className="column">
      <Toolbar />
      <AutoDownloadOff />
      <Question />
      {isNoneListed ? (
        <Empty icon={Tv} title={title}>
          {text}
        </Empty>
      ) : (
        <>
          <ShowList />
          <BottomPane label="the episode" setting="readerHeight" isOpen={pane === 1}>
            <EpisodePane />
          </BottomPane>
        </>
      )}
    </div>
  )
}
