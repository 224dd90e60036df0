import {
  Ban,
  Bell,
  CircleArrowDown,
  CircleCheck,
  CircleMinus,
  Clock,
  LoaderCircle,
  type LucideIcon,
  RotateCw,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { TakeStatus } from '../../shared/take'
import { useTransfer } from '../transfers/transfers-store'
import { Glyph } from '../ui/notes'

const GLYPHS: Record<TakeStatus, [icon: LucideIcon, label: string, className: string]> = {
  added: [CircleCheck, 'Downloaded', 'good'],
  duplicate: [CircleCheck, 'Downloaded', 'good'],
  intended: [LoaderCircle, 'Being added', 'spinning accent'],
  waiting: [Clock, 'Waiting', 'warn'],
  failed: [RotateCw, 'Failed', 'warn'],
  refused: [Ban, 'Refused', 'bad'],
  skipped: [CircleMinus, 'Skipped', 'muted'],
  handled: [CircleMinus, 'Handled before', 'muted'],
  notified: [Bell, 'Notified', 'accent'],
}

export function TakeGlyph({ status, infoHash }: { status: TakeStatus | null; infoHash: string | null }): ReactNode {
  const transfer = useTransfer(infoHash)
  if (!status) return <span className="glyph" />
  if (transfer && transfer.progress < 1 && transfer.state !== 'sent')
    return <Glyph icon={CircleArrowDown} label="Added, not finished" className="accent" />
  const [icon, label, className] = GLYPHS[status]
  return <Glyph icon={icon} label={label} className={className} />
}
