import { type ReactNode, useState } from 'react'
import { nameKeyPress } from '../../shared/api/keys'
import { type FeedView, MAX_REFRESH_MINUTES, MIN_REFRESH_MINUTES } from '../../shared/model/feed'
import { maskUrl } from '../../shared/util/secrets'
import { ForSetting } from '../app/access'
import { runCommand } from '../app/actions'
import { bridge } from '../app/bridge'
import { openDialog } from '../app/dialogs'
import { attempt } from '../app/toasts'
import { removeFeeds } from '../feeds/feed-actions'
import { FeedGlyph } from '../feeds/feed-row'
import { statusOf, useFeeds } from '../feeds/feeds-store'
import { PipeSettings } from '../pipes/pipe-settings'
import { AutoDownloadOff } from '../rules/auto-download-off'
import { RuleList } from '../rules/rule-list'
import { Button } from '../ui/button'
import { ListBox } from '../ui/list-box'
import { Section, SettingNumber, SettingSwitch, SettingText } from './setting-fields'

function Feeds(): ReactNode {
  const feeds = useFeeds() ?? []
  const [chosenId, setChosenId] = useState<string | null>(null)
  const chosen = feeds.find(({ id }) => id === chosenId) ?? feeds[0]
  const edit = ({ id }: FeedView): void => openDialog({ kind: 'feed', id })
  return (
    <>
      <div className="row">
        <Button onClick={() => runCommand('addFeed')}>Add feed…</Button>
        <Button disabled={!chosen} onClick={() => chosen && edit(chosen)}>
          Edit feed…
        </Button>
        <Button disabled={!chosen} onClick={() => attempt(chosen && removeFeeds([chosen]))}>
          Remove feed
        </Button>
      </div>
      {chosen ? (
        <ListBox
          label="Subscribed feeds"
          className="boxed"
          mayBeLong
          items={feeds}
          chosenId={chosen.id}
          onChoose={({ id }) => setChosenId(id)}
          onOpen={edit}
          onKeyDown={(event) => nameKeyPress(event, bridge.isMac) === 'Delete' && attempt(removeFeeds([chosen]))}
        >
          {(feed) => (
            <>
              <FeedGlyph feed={feed} />
              <span className="clipped">{feed.name}</span>
              <span className="hint grow clipped">
                {feed.kind === 'filtered' ? 'A filtered feed' : maskUrl(feed.url)}
              </span>
              <span className={`hint clipped aside ${feed.error ? 'bad' : ''}`}>{statusOf(feed)}</span>
            </>
          )}
        </ListBox>
      ) : (
        <p className="boxed placeholder">No feeds yet. Add feed… takes a feed’s address, or a site’s.</p>
      )}
    </>
  )
}

export function RssPage(): ReactNode {
  return (
    <>
      <Section title="Feeds">
        <Feeds />
        <div className="pair">
          <SettingNumber
            setting="refreshMinutes"
            label="Refresh every (minutes)"
            hint={`${MIN_REFRESH_MINUTES} to ${MAX_REFRESH_MINUTES}. A feed can have its own interval.`}
          />
        </div>
      </Section>
      <div id="rules" className="form">
        <SettingSwitch
          setting="autoDownload"
          label="Download new articles’ torrents automatically"
          hint="Each refresh runs the rules over the new articles"
        />
        <AutoDownloadOff />
        <Section title="Rules">
          <RuleList />
          <SettingText
            setting="exclusions"
            label="No rule takes titles with"
            placeholder="cam telesync"
            hint="Written like Must not contain"
          />
        </Section>
      </div>
      <ForSetting setting="pipeFilters">
        <PipeSettings />
      </ForSetting>
    </>
  )
}
