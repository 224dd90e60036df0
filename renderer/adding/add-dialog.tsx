import { type ReactNode, useEffect, useState } from 'react'
import { isDownloaded, type Placement } from '../../shared/model/take'
import { describeTake } from '../../shared/model/take-words'
import type { Offer } from '../../shared/model/transfer'
import { messageOf, WeirError } from '../../shared/util/errors'
import { call } from '../app/bridge'
import type { OpenDialog } from '../app/dialogs'
import { useLive } from '../app/live'
import { attempt, showToast } from '../app/toasts'
import { SendToField } from '../clients/send-to-field'
import { Button } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { Check, FolderField } from '../ui/fields'
import { withTilde } from '../ui/home'
import { Busy, Problem } from '../ui/notes'
import { FileTicks } from './file-ticks'
import { CategoryField } from './placement-fields'

type From = Extract<OpenDialog, { kind: 'add' }>['from']

/** Opens the torrent as an offer, which core keeps for as long as the dialog is open. */
function useOffer(from: From, skipFiles: number[]): { offer?: Offer; error?: string } {
  const [opened, setOpened] = useState<{ offer?: Offer; error?: string }>({})
  useEffect(() => {
    const opening = call('offers.open', { from })
    opening.then(
      (offer) => setOpened({ offer }),
      (error) => setOpened({ error: messageOf(error) }),
    )
    return () =>
      attempt(
        opening.then(
          ({ id }) => call('offers.close', { id }),
          () => {},
        ),
      )
  }, [from])
  const id = opened.offer?.id
  const latest = useLive(['offers'], [id, skipFiles], id ? () => call('offers.get', { id, skipFiles }) : null)
  return { ...opened, offer: latest.value ?? opened.offer }
}

export function AddDialog({ from }: { from: From }): ReactNode {
  const [choices, setChoices] = useState<Partial<Placement>>({})
  const { error, submit } = useSubmission()
  const choose = (changes: Partial<Placement>): void => setChoices({ ...choices, ...changes })
  const { category, client } = choices
  const defaults = useLive([], [category, client], () => call('offers.place', { choices: { category, client } })).value
  const skipFiles = choices.skipFiles ?? []
  const { offer, error: unopened } = useOffer(from, skipFiles)

  async function add(): Promise<void> {
    if (!offer) throw new WeirError('The torrent has not been read yet')
    const take = await call('offers.accept', { id: offer.id, placement: await call('offers.place', { choices }) })
    const isNews = take.status !== 'added' || !offer.fromRss
    if (isNews) showToast(`${take.title}: ${withTilde(describeTake(take))}`, isDownloaded(take) ? 'info' : 'error')
  }

  return (
    <Dialog
      title="Add torrent"
      badge={'articleId' in from && <span className="chip accent">FROM RSS</span>}
      problem={error}
      onSubmit={() => submit(add)}
      buttons={
        <Button type="submit" look="primary" disabled={!offer || skipFiles.length === offer.files?.length}>
          Add
        </Button>
      }
    >
      <div className="form">
        {unopened ? (
          <Problem>Cannot add it: {unopened}</Problem>
        ) : offer ? (
          <p className="subject">{offer.name}</p>
        ) : (
          <Busy>Fetching the torrent…</Busy>
        )}
        {offer?.warning && <Problem>{offer.warning}</Problem>}
        {offer?.files && (
          <FileTicks files={offer.files} skipped={skipFiles} onChange={(skipFiles) => choose({ skipFiles })} />
        )}
        {offer &&
          !offer.files &&
          (offer.isLooking ? (
            <Busy>Asking peers for its files. You can add it without waiting.</Busy>
          ) : (
            <p className="muted">Its files will be known once it has started.</p>
          ))}
        {!unopened && (
          <>
            <FolderField
              label="Folder"
              data-first
              placeholder={defaults && (withTilde(defaults.savePath ?? '') || 'The client’s own folder')}
              value={choices.savePath ?? withTilde(defaults?.savePath ?? '')}
              onChange={(savePath) => choose({ savePath })}
            />
            <div className="pair">
              <CategoryField value={category ?? ''} onChange={(category) => choose({ category })} />
              <SendToField value={client ?? null} onChange={(client) => choose({ client: client ?? undefined })} />
            </div>
            <Check
              label="Start paused"
              value={choices.paused ?? defaults?.paused ?? false}
              onChange={(paused) => choose({ paused })}
            />
          </>
        )}
      </div>
    </Dialog>
  )
}
