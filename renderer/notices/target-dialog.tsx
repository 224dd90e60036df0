import { type ReactNode, useState } from 'react'
import {
  EVENT_LABELS,
  NOTICE_EVENTS,
  type NoticeEvent,
  TARGET_TYPE_NAMES,
  TARGET_TYPES,
  type TargetDraft,
  type TargetType,
  type TargetView,
  usualEvents,
} from '../../shared/model/notice'
import { call } from '../app/bridge'
import { useConnectionTest } from '../clients/connection-test'
import { CertificateOffer } from '../settings/certificates'
import { ConnectionDialog } from '../settings/connection-dialog'
import { Button } from '../ui/button'
import { useSubmission } from '../ui/dialog'
import { Check, LinesField, SelectField, TextField } from '../ui/fields'

/** Without an address or a token, the saved one stays. */
type Draft = Omit<TargetDraft, 'url' | 'token' | 'events'> & { url?: string; token?: string; events: NoticeEvent[] }

const ADDRESSES = {
  webhook: { placeholder: 'https://example.org/hook', hint: 'It gets one POST of JSON for each event' },
  ntfy: { placeholder: 'https://ntfy.sh/your-topic', hint: 'The server’s address, with your topic at the end' },
  discord: {
    placeholder: 'https://discord.com/api/webhooks/…',
    hint: 'Copy it from the channel’s Integrations → Webhooks',
  },
  telegram: { placeholder: 'https://api.telegram.org', hint: 'Leave it blank, unless you run your own Bot API server' },
}
const EVENT_HINTS: Partial<Record<NoticeEvent, string>> = {
  matched: 'By a rule that only notifies',
  'needs-you': 'A dead feed or login, a late or missing episode, a stopped transfer, low disk space, the VPN down',
}

function draftOf(type: TargetType, saved?: TargetView): Draft {
  const { name = '', chatId = '', program = '', args = [], events = usualEvents(type) } = saved ?? {}
  return { name, type, chatId, program, args, events }
}

interface FieldsProps {
  draft: Draft
  saved?: TargetView
  change(changes: Partial<Draft>): void
}

function TypeFields({ draft, saved, change }: FieldsProps): ReactNode {
  const { type, url, token } = draft
  if (type === 'program')
    return (
      <>
        <TextField
          label="Program"
          hint="A full path. It runs without a shell"
          value={draft.program}
          onChange={(program) => change({ program })}
        />
        <LinesField
          label="Arguments"
          hint="One a line. {path}, {title}, {infoHash}, {rule} and {event} are filled in"
          placeholder="{path}"
          value={draft.args}
          onChange={(args) => change({ args })}
        />
      </>
    )
  return (
    <>
      <TextField
        label="Address"
        {...ADDRESSES[type]}
        {...(saved && { placeholder: `Unchanged: ${saved.url}` })}
        value={url ?? ''}
        onChange={(url) => change({ url: url || undefined })}
      />
      {type !== 'discord' && (
        <div className="pair">
          <TextField
            label={type === 'telegram' ? 'Bot token' : 'Token'}
            type="password"
            placeholder={saved?.hasToken && token === undefined ? 'Unchanged' : ''}
            hint={type === 'telegram' ? 'From @BotFather' : 'Only if the server asks for one'}
            value={token ?? ''}
            onChange={(token) => change({ token })}
          />
          {type === 'telegram' && (
            <TextField label="Chat id" value={draft.chatId} onChange={(chatId) => change({ chatId })} />
          )}
        </div>
      )}
    </>
  )
}

export function TargetDialog({ saved, type = 'ntfy' }: { saved?: TargetView; type?: TargetType }): ReactNode {
  const [draft, setDraft] = useState(draftOf(saved?.type ?? type, saved))
  const { error, submit, clearError } = useSubmission()
  const { url, ...rest } = draft
  const target = {
    ...rest,
    ...(url && { url }),
    name: draft.name || TARGET_TYPE_NAMES[draft.type],
    args: draft.args.filter(Boolean),
  }
  const test = useConnectionTest('notices.test', { id: saved?.id, changes: target })
  const isProgram = draft.type === 'program'
  function change(changes: Partial<Draft>): void {
    setDraft({ ...draft, ...changes })
    clearError()
  }
  const tick = (event: NoticeEvent, isOn: boolean): void =>
    change({ events: NOTICE_EVENTS.filter((one) => (one === event ? isOn : draft.events.includes(one))) })
  const save = (): Promise<TargetView> =>
    saved ? call('notices.edit', { id: saved.id, changes: target }) : call('notices.add', { target })

  return (
    <ConnectionDialog
      noun={isProgram ? 'program' : 'target'}
      isSaved={Boolean(saved)}
      problem={error}
      onSubmit={() => submit(save)}
    >
      <div className="pair">
        <TextField
          label="Name"
          data-first
          placeholder={TARGET_TYPE_NAMES[draft.type]}
          value={draft.name}
          onChange={(name) => change({ name })}
        />
        {!saved && !isProgram && (
          <SelectField
            label="Kind"
            value={draft.type}
            options={TARGET_TYPES.filter((one) => one !== 'program').map((one) => [one, TARGET_TYPE_NAMES[one]])}
            onChange={(type) => change({ type })}
          />
        )}
      </div>
      <TypeFields draft={draft} saved={saved} change={change} />
      <fieldset className="notice-events">
        <legend>{isProgram ? 'Run it for' : 'Tell of'}</legend>
        {NOTICE_EVENTS.map((event) => (
          <Check
            key={event}
            label={EVENT_LABELS[event]}
            hint={EVENT_HINTS[event]}
            value={draft.events.includes(event)}
            onChange={(isOn) => tick(event, isOn)}
          />
        ))}
      </fieldset>
      <div className="row">
        <Button onClick={test.run}>Test</Button>
        <div className="grow">{test.outcome}</div>
      </div>
      {!isProgram && <CertificateOffer address={url ?? saved?.url ?? ''} onAccepted={test.run} />}
    </ConnectionDialog>
  )
}
