import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RuleView } from '../../shared/model/rule'
import { plural } from '../../shared/util/units'
import { CategoryField } from '../adding/placement-fields'
import { openDialog } from '../app/dialogs'
import { SendToField, useIsElsewhere } from '../clients/send-to-field'
import { LibraryField } from '../library/library-field'
import { useSettings } from '../settings/settings-store'
import { Button, IconButton } from '../ui/button'
import { Check, Folded, FolderField, NumberField, SelectField, TextField } from '../ui/fields'
import { withTilde } from '../ui/home'
import { FeedTicks } from './feed-ticks'
import { FollowFields } from './follow-fields'
import type { FormProps } from './form-props'
import { limit } from './form-props'
import { LimitFields } from './limit-fields'
import { MoreConditions } from './more-conditions'

function Destination({ draft, conditions, bind }: FormProps): ReactNode {
  const { addPaused, downloadDir, categories } = useSettings()
  const folder = categories.find(({ name }) => name === draft.category)?.folder
  const isElsewhere = useIsElsewhere(draft.client)
  return (
    <>
      <div className="pair">
        <SelectField
          label="Start"
          hint={draft.start === 'default' && `Which is now ${addPaused ? 'paused' : 'started'}`}
          options={[
            ['default', 'As the Add dialog does'],
            ['started', 'Started'],
            ['paused', 'Paused'],
          ]}
          {...bind('start')}
        />
        <CategoryField {...bind('category')} />
      </div>
      <SendToField {...bind('client')} />
      <FolderField
        label="Save to"
        placeholder={withTilde(folder || (isElsewhere ? '' : downloadDir))}
        hint={
          draft.saveTo
            ? '{show}, {season}, {feed} and {rule} are filled in'
            : `Blank is the ${folder ? 'category’s' : isElsewhere ? 'client’s own' : 'download'} folder. Try {show}/Season {season}`
        }
        problem={conditions.problems.saveTo}
        {...bind('saveTo')}
      />
    </>
  )
}

function OnlyShowField({ value, onChange }: { value: string; onChange(show: string): void }): ReactNode {
  return (
    <TextField
      label="Only this show or film"
      placeholder="Any"
      hint={value.trim() && 'Leaves out others whose titles have the same words'}
      after={value && <IconButton icon={X} label="Clear the show" onClick={() => onChange('')} />}
      value={value}
      onChange={onChange}
    />
  )
}

function WordFields({ draft, conditions, bind, saved }: FormProps & { saved?: RuleView }): ReactNode {
  const { wanted, unwanted, wantedPattern, unwantedPattern, episodes, problems } = conditions
  return (
    <>
      <TextField
        label="Name"
        data-first={draft.name ? undefined : true}
        placeholder={draft.mustContain || draft.show}
        {...bind('name')}
      />
      <TextField
        label="Must contain"
        data-first
        hint={
          wanted?.description ??
          (wantedPattern
            ? 'Titles that this expression matches, in any case'
            : 'Every title. Type words that must all appear; | separates alternatives')
        }
        problem={problems.mustContain}
        {...bind('mustContain')}
      />
      <TextField
        label="Must not contain"
        hint={
          unwanted?.description ??
          (unwantedPattern ? 'Leaves out titles that this expression matches' : 'Leaves nothing out')
        }
        problem={problems.mustNotContain}
        {...bind('mustNotContain')}
      />
      <Check label="Regular expressions" {...bind('useRegex')} />
      {!draft.follow && <OnlyShowField {...bind('show')} />}
      <div className="pair uneven">
        <TextField
          label="Episode filter"
          placeholder="1x2;5;8-15;30-"
          hint={episodes?.description ?? 'Every episode'}
          problem={problems.episodeFilter}
          {...bind('episodeFilter')}
        />
        <NumberField
          label="Ignore older than"
          unit="days"
          quantity="small"
          placeholder="0"
          hint={draft.maxAgeDays ? `The last ${plural(draft.maxAgeDays, 'day')}` : 'Any age'}
          {...limit(bind('maxAgeDays'))}
        />
      </div>
      <div className="row top">
        <div className="grow">
          {!draft.follow && (
            <Check
              label="Smart episode filter"
              hint={draft.smartFilter ? 'Takes each episode of each show once' : 'Takes every release of an episode'}
              {...bind('smartFilter')}
            />
          )}
        </div>
        {saved && saved.remembered > 0 && (
          <Button look="link" onClick={() => openDialog({ kind: 'episodes', ruleId: saved.id })}>
            {saved.remembered} remembered…
          </Button>
        )}
      </div>
    </>
  )
}

export function RuleForm({ saved, matched, ...props }: FormProps & { saved?: RuleView; matched?: string }): ReactNode {
  const { draft, bind } = props
  const { follow, mustContain, mustNotContain, episodeFilter, maxAgeDays } = draft
  const words = <WordFields {...props} saved={saved} />
  return (
    <div className="form">
      {follow ? (
        <>
          <FollowFields {...props} follow={follow} />
          <Folded
            summary="Rule name, words, age"
            startsOpen={Boolean(mustContain || mustNotContain || episodeFilter || maxAgeDays)}
          >
            {words}
          </Folded>
        </>
      ) : (
        words
      )}
      <FeedTicks
        value={draft}
        onChange={({ feeds, folders }) => {
          bind('feeds').onChange(feeds)
          bind('folders').onChange(folders)
        }}
      />
      <MoreConditions {...props} />
      <LimitFields {...props} />
      <hr />
      <Destination {...props} />
      <LibraryField draft={draft} matched={matched} onChange={bind('library').onChange} />
    </div>
  )
}
