import type { ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { isDownloaded, type TakeView } from '../../shared/model/take'
import { describeTake } from '../../shared/model/take-words'
import { call } from '../app/bridge'
import { confirm } from '../app/dialogs'
import { attempt, showToast } from '../app/toasts'
import { ProgressBar, stateInWords } from '../transfers/progress'
import { showTransfer, useTransfer } from '../transfers/transfers-store'
import { Button } from '../ui/button'
import { useCloseDialog } from '../ui/dialog'
import { withTilde } from '../ui/home'
import { TakeGlyph } from './take-glyph'

async function again({ id, status, reason }: TakeView): Promise<void> {
  if (
    status === 'refused' &&
    !(await confirm('Download it anyway?', `Weir refused it because ${reason}.`, 'Download anyway'))
  )
    return
  const take = await call('history.again', { id })
  if (!isDownloaded(take)) showToast(describeTake(take), 'error')
}

function againLabel({ status }: TakeView): string {
  if (isDownloaded({ status })) return 'Download again'
  return status === 'failed' ? 'Retry' : status === 'refused' ? 'Download anyway…' : 'Download now'
}

/** What became of a take, with the next thing to do about it. */
export function Fate({ take }: { take: TakeView }): ReactNode {
  const closeDialog = useCloseDialog()
  const addedHash = isDownloaded(take) ? take.infoHash : null
  const transfer = useTransfer(addedHash)
  return (
    <div className="fate">
      <TakeGlyph status={take.status} delivery={take.delivery} infoHash={addedHash} setAside={take.setAside} />
      <span className="grow">{withTilde(describeTake(take))}</span>
      {transfer ? (
        <>
          <ProgressBar transfer={transfer} />
          <span className="muted figures">{stateInWords(transfer)}</span>
          <Button
            look="link"
            onClick={() => {
              flushSync(closeDialog)
              showTransfer(transfer.infoHash)
            }}
          >
            Show transfer
          </Button>
        </>
      ) : (
        take.status !== 'intended' && (
          <Button look="link" onClick={() => attempt(again(take))}>
            {againLabel(take)}
          </Button>
        )
      )}
    </div>
  )
}
