import { type ReactNode, useState } from 'react'
import type { FeedChanges, FeedView } from '../../shared/model/feed'
import { spellAsKnown, tidyPath } from '../../shared/model/feed-folder'
import { describeCaught, nameFeeds } from '../../shared/model/feed-words'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { Button } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { Check, NumberField, SelectField, TextField } from '../ui/fields'
import { useSettled } from '../ui/use-settled'
import { INTERVAL_PROBLEM, isIntervalWrong } from './basic-fields'
import { knownFolders } from './feed-choice'
import { FeedFolderField } from './feed-folder-field'
import { changeFeeds, renameFolder } from './many-feeds'

interface FieldsProps {
  changes: FeedChanges
  change(changes: FeedChanges): void
}

/** A field that is undefined stays as each feed has it. */
function OtherFields({ changes: { enabled, refreshMinutes, weeklyBudget }, change }: FieldsProps): ReactNode {
  return (
    <>
      <SelectField
        label="Refreshing"
        value={enabled === undefined ? '' : enabled ? 'on' : 'off'}
        options={[
          ['', 'As each is now'],
          ['on', 'Switched on'],
          ['off', 'Switched off'],
        ]}
        onChange={(value) => change({ enabled: value === '' ? undefined : value === 'on' })}
      />
      <Check
        label="Set their interval"
        value={refreshMinutes !== undefined}
        onChange={(isSet) => change({ refreshMinutes: isSet ? null : undefined })}
      />
      {refreshMinutes !== undefined && (
        <NumberField
          label="Refresh every (minutes)"
          placeholder="As in Settings"
          problem={isIntervalWrong({ refreshMinutes }) ? INTERVAL_PROBLEM : null}
          value={refreshMinutes}
          onChange={(refreshMinutes) => change({ refreshMinutes })}
        />
      )}
      <Check
        label="Set their weekly budget"
        value={weeklyBudget !== undefined}
        onChange={(isSet) => change({ weeklyBudget: isSet ? 0 : undefined })}
      />
      {weeklyBudget !== undefined && (
        <NumberField
          label="Rules take at most, of each feed"
          quantity="size"
          placeholder="No limit"
          value={weeklyBudget === 0 ? null : weeklyBudget}
          onChange={(bytes) => change({ weeklyBudget: bytes ?? 0 })}
        />
      )}
    </>
  )
}

export function ManyFeedsDialog({ feeds, isMove }: { feeds: FeedView[]; isMove?: boolean }): ReactNode {
  const { isBusy, error, submit } = useSubmission()
  const [changes, setChanges] = useState<FeedChanges>({})
  const [known] = useState(knownFolders)
  const change = (more: FeedChanges): void => setChanges({ ...changes, ...more })
  const shared = feeds.every(({ folder }) => folder === feeds[0]?.folder) ? feeds[0]?.folder : undefined
  const typed = changes.folder ?? (isMove ? (shared ?? '') : undefined)
  const folder = typed && spellAsKnown(typed, known)
  const asked = useSettled(folder)
  const caught = useLive([], asked, () => call('feeds.caught', { ids: feeds.map(({ id }) => id), folder: asked }))
  return (
    <Dialog
      title={`${isMove ? 'Move' : 'Edit'} ${nameFeeds(feeds)}`}
      size="small"
      problem={error}
      onSubmit={() => submit(() => changeFeeds(feeds, { ...changes, folder }))}
      buttons={
        <Button type="submit" look="primary" disabled={isBusy}>
          {isMove ? 'Move' : 'Save'}
        </Button>
      }
    >
      <div className="form">
        <FeedFolderField
          data-first
          placeholder={(typed ?? shared) === undefined ? 'As each is now' : 'None'}
          value={typed ?? shared ?? ''}
          onFocus={({ target }) => target.select()}
          onChange={(folder) => change({ folder })}
        />
        {!isMove && <OtherFields changes={changes} change={change} />}
        <div className="hint" role="status">
          {caught.value ? describeCaught(caught.value.count) : (caught.error ?? 'Counting…')}
        </div>
      </div>
    </Dialog>
  )
}

export function RenameFolderDialog({ path }: { path: string }): ReactNode {
  const { isBusy, error, submit } = useSubmission()
  const [typed, setTyped] = useState(path)
  const to = tidyPath(typed)
  return (
    <Dialog
      title="Rename folder"
      size="small"
      problem={error}
      onSubmit={() => to && submit(() => renameFolder(path, to))}
      buttons={
        <Button type="submit" look="primary" disabled={isBusy || !to}>
          Rename
        </Button>
      }
    >
      <div className="form">
        <TextField
          label="Name"
          data-first
          hint="TV/Anime is a folder inside TV. The rules that read it follow"
          value={typed}
          onFocus={({ target }) => target.select()}
          onChange={setTyped}
        />
      </div>
    </Dialog>
  )
}
