import {
  Ban,
  Bell,
  CircleArrowDown,
  CircleCheck,
  CircleMinus,
  CircleX,
  Clock,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  Replace,
  RotateCw,
  Send,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { Delivery, TakeStatus, TakeView } from '../../shared/model/take'
import { DELIVERY_LABELS } from '../../shared/model/take-words'
import { useTransfer } from '../transfers/transfers-store'
import { Glyph } from '../ui/notes'

type Look = [icon: LucideIcon, label: string, className: string]

const UNFINISHED: Look = [CircleArrowDown, 'Added, not finished', 'accent']

const GLYPHS: Record<TakeStatus | Delivery, Look> = {
  added: UNFINISHED,
  duplicate: UNFINISHED,
  unfinished: UNFINISHED,
  finished: [CircleCheck, 'Downloaded', 'good'],
  removed: [CircleX, DELIVERY_LABELS.removed, 'muted'],
  'handed-over': [Send, DELIVERY_LABELS['handed-over'], 'muted'],
  intended: [LoaderCircle, 'Being added', 'spinning accent'],
  waiting: [Clock, 'Waiting', 'warn'],
  failed: [RotateCw, 'Failed', 'warn'],
  refused: [Ban, 'Refused', 'bad'],
  skipped: [CircleMinus, 'Skipped', 'muted'],
  handled: [CircleMinus, 'Handled before', 'muted'],
  notified: [Bell, 'Notified', 'accent'],
}

const SET_ASIDE: Record<NonNullable<TakeView['setAside']>, Look> = {
  stalled: [Hourglass, 'Stalled', 'warn'],
  replaced: [Replace, 'Replaced', 'muted'],
}

interface Props {
  setAside?: TakeView['setAside']
  status: TakeStatus | null
  delivery: Delivery | null
  infoHash: string | null
}

export function TakeGlyph({ status, delivery, infoHash, setAside }: Props): ReactNode {
  const transfer = useTransfer(delivery === 'finished' ? infoHash : null)
  if (!status) return <span className="glyph" />
  // A finished transfer has more to fetch after a repair or a new tick.
  const usual = transfer && transfer.progress < 1 ? UNFINISHED : GLYPHS[delivery ?? status]
  const [icon, label, className] = setAside ? SET_ASIDE[setAside] : usual
  return <Glyph icon={icon} label={label} className={className} />
}
