import type { ReactNode } from 'react'
import { GRAPH_SECONDS, type TransferDetails } from '../../shared/model/transfer'
import { formatSpeed } from '../../shared/util/units'

const HEIGHT = 100

export function SpeedGraph({ speeds }: Pick<TransferDetails, 'speeds'>): ReactNode {
  if (speeds.length < 2) return <p className="placeholder">The graph runs while the transfer does.</p>
  const peak = Math.max(1024, ...speeds.flat())
  const start = GRAPH_SECONDS - speeds.length
  const line = (side: 0 | 1): string =>
    speeds.map((pair, second) => `${start + second},${HEIGHT - (pair[side] / peak) * (HEIGHT - 4)}`).join(' ')
  const [down = 0, up = 0] = speeds.at(-1) ?? []
  return (
    <figure className="graph">
      <figcaption className="row figures">
        <span className="accent">↓ {formatSpeed(down)}</span>
        <span className="good">↑ {formatSpeed(up)}</span>
        <span className="muted">Peak {formatSpeed(peak)} in the last two minutes</span>
      </figcaption>
      <svg
        viewBox={`0 0 ${GRAPH_SECONDS - 1} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label="Speed graph"
      >
        <polygon className="accent" points={`${start},${HEIGHT} ${line(0)} ${GRAPH_SECONDS - 1},${HEIGHT}`} />
        <polyline className="accent" points={line(0)} />
        <polyline className="good" points={line(1)} />
      </svg>
    </figure>
  )
}
