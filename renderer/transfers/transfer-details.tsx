import { type ReactNode, useState } from 'react'
import type { TransferDetails, TransferView } from '../../shared/transfer'
import { formatPercent, formatSize, formatSpeed } from '../../shared/units'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { withTilde } from '../ui/home'
import { Problem } from '../ui/notes'
import { SpeedGraph } from './speed-graph'

const PAGES = ['Files', 'Peers', 'Trackers', 'Speed'] as const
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
  details: { files, peers, trackers, speeds },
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
  const rows = files.map(({ path, size, wanted, progress }) => [
    path,
    formatSize(size),
    wanted ? formatPercent(progress) : 'Not fetched',
  ])
  return <Table headings={['File', 'Size', 'Done']} rows={rows} whenEmpty="Its files are not known yet." />
}

export function TransferDetailsPane({
  transfer: { infoHash, savePath, message },
}: {
  transfer: TransferView
}): ReactNode {
  const [page, setPage] = useState<(typeof PAGES)[number]>('Files')
  const { value, error } = useLive(['transfers'], infoHash, () => call('transfers.details', { infoHash }))
  return (
    <>
      <div className="toolbar">
        {PAGES.map((name) => (
          <button key={name} type="button" className="tab" aria-pressed={name === page} onClick={() => setPage(name)}>
            {name}
          </button>
        ))}
        <span className="grow" />
        <span className="muted clipped selectable">{withTilde(savePath ?? '')}</span>
      </div>
      <div className="details" tabIndex={0}>
        {(message ?? error) && <Problem>{message ?? error}</Problem>}
        {value && <Page page={page} details={value} />}
      </div>
    </>
  )
}
