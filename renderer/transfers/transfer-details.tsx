import { Megaphone, TriangleAlert, Wrench } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { describeDuty, describeOwed } from '../../shared/model/seeding-duty'
import type { TransferDetails, TransferView } from '../../shared/model/transfer'
import { formatSpeed } from '../../shared/util/units'
import { isEnabled, runCommand } from '../app/actions'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { attempt } from '../app/toasts'
import { TransferLibrary } from '../library/library-entries'
import { Button } from '../ui/button'
import { withTilde } from '../ui/home'
import { Banner } from '../ui/notes'
import { askToRepair } from './file-actions'
import { FilesPage } from './files-page'
import { SpeedGraph } from './speed-graph'

const PAGES = ['Files', 'Peers', 'Trackers', 'Speed', 'Library'] as const
const MAX_ROWS = 1000

function Table({ headings, rows, whenEmpty }: { headings: string[]; rows: string[][]; whenEmpty: string }): ReactNode {
  if (rows.length === 0) return <p className="placeholder">{whenEmpty}</p>
  return (
    <table>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.slice(0, MAX_ROWS).map((cells) => (
          <tr key={cells[0]}>
            {headings.map((heading, column) => (
              <td key={heading}>{cells[column]}</td>
            ))}
          </tr>
        ))}
      </tbody>
      {rows.length > MAX_ROWS && (
        <caption>
          The first {MAX_ROWS} of {rows.length}
        </caption>
      )}
    </table>
  )
}

function Page({
  page,
  details: { peers, trackers, speeds },
}: {
  page: (typeof PAGES)[number]
  details: TransferDetails
}): ReactNode {
  if (page === 'Speed') return <SpeedGraph speeds={speeds} />
  if (page === 'Trackers')
    return (
      <Table
        headings={['Tracker', 'Status']}
        rows={trackers.map(({ url, status }) => [url, status])}
        whenEmpty="No tracker is being asked just now."
      />
    )
  if (page === 'Peers') {
    const rows = peers.map((peer) => [
      peer.address,
      peer.client,
      formatSpeed(peer.downloadSpeed),
      formatSpeed(peer.uploadSpeed),
    ])
    return <Table headings={['Peer', 'Client', 'Down', 'Up']} rows={rows} whenEmpty="No peer is connected just now." />
  }
  return <p className="placeholder">Its files are not known yet.</p>
}

function dutyInWords({ isPrivate, duty, owed, state }: TransferView): string {
  const progress = owed
    ? `It still owes ${describeOwed(owed)}.`
    : state === 'sent'
      ? 'Weir cannot follow it.'
      : 'That is met.'
  return [isPrivate && 'Private torrent.', duty && `Its seeding duty is ${describeDuty(duty)}. ${progress}`]
    .filter(Boolean)
    .join(' ')
}

export function TransferDetailsPane({ transfer }: { transfer: TransferView }): ReactNode {
  const { infoHash, savePath, state, message } = transfer
  const [page, setPage] = useState<(typeof PAGES)[number]>('Files')
  const answer = useLive(['transfers'], infoHash, () => call('transfers.details', { infoHash }))
  // An outdated answer is hidden, or a tick on the previous transfer's files would be applied to this one.
  const value = answer.isCurrent ? answer.value : undefined
  const problem = message ?? (answer.isCurrent ? answer.error : undefined)
  const duty = dutyInWords(transfer)
  const canRepair = value?.files.some(({ wanted, fault }) => wanted && fault)
  return (
    <>
      <div className="toolbar">
        {PAGES.map((name) => (
          <button key={name} type="button" className="tab" aria-pressed={name === page} onClick={() => setPage(name)}>
            {name}
          </button>
        ))}
        <span className="grow" />
        {page === 'Trackers' && (
          <Button icon={Megaphone} disabled={!isEnabled('announce')} onClick={() => runCommand('announce')}>
            Announce now
          </Button>
        )}
        <span className="muted clipped selectable">{withTilde(savePath ?? '')}</span>
      </div>
      {duty && <p className="duty">{duty}</p>}
      {problem && (
        <Banner
          icon={TriangleAlert}
          tone={state === 'error' || !message ? 'bad' : 'warn'}
          action={
            canRepair && (
              <Button icon={Wrench} onClick={() => attempt(askToRepair([transfer]))}>
                Repair…
              </Button>
            )
          }
        >
          {withTilde(problem)}
        </Banner>
      )}
      {page === 'Files' && value?.files.length ? (
        <FilesPage key={infoHash} infoHash={infoHash} files={value.files} />
      ) : (
        <div className="details" tabIndex={0}>
          {page === 'Library' ? <TransferLibrary infoHash={infoHash} /> : value && <Page page={page} details={value} />}
        </div>
      )}
    </>
  )
}
