import { formatMoment } from '../util/dates'
import type { Delivery, TakeView } from './take'

export const DELIVERY_LABELS: Record<Delivery, string> = {
  unfinished: 'Added',
  finished: 'Finished',
  removed: 'Removed unfinished',
  'handed-over': 'Handed over',
}

const SET_ASIDE = { stalled: 'It got nowhere for six hours', replaced: 'You asked for another release' }

/** A word or two for a column. */
export function takeLabel({ status, dueAt, delivery, setAside }: TakeView): string {
  if (setAside) return setAside === 'stalled' ? 'Stalled' : 'Replaced'
  if (delivery && delivery !== 'unfinished') return DELIVERY_LABELS[delivery]
  if (status === 'failed') return dueAt ? 'Failed' : 'Given up'
  const labels = {
    added: 'Added',
    intended: 'Adding',
    waiting: 'Waiting',
    duplicate: 'Duplicate',
    refused: 'Refused',
    skipped: 'Stood down',
    notified: 'Notified',
    handled: 'Handled before',
  }
  return labels[status]
}

/** The label with the reason, unless the reason begins by saying the same. */
export function takeOutcome(take: TakeView): string {
  const { status, reason } = take
  const speaksForItself = status === 'waiting' || status === 'skipped'
  return reason && speaksForItself ? reason : [takeLabel(take), reason].filter(Boolean).join(': ')
}

/** What became of a take, in a sentence. */
export function describeTake(take: TakeView): string {
  const { delivery } = take
  const sentence = describeStatus(take)
  if (take.setAside) return `${SET_ASIDE[take.setAside]}. ${sentence}`
  return delivery && delivery !== 'unfinished' ? `${DELIVERY_LABELS[delivery]}. ${sentence}` : sentence
}

function describeStatus({ status, reason, rule, time, savePath, dueAt }: TakeView): string {
  const by = rule === null ? 'by you' : `by rule “${rule}”`
  const moment = formatMoment(Date.parse(time))
  const due = dueAt && formatMoment(Date.parse(dueAt))
  switch (status) {
    case 'added':
      return `Added ${by} ${moment}${savePath ? `, to ${savePath}` : ''}`
    case 'intended':
      return `Being added ${by}`
    case 'failed':
      return `Could not be added: ${reason}. ${due ? `Next try ${due}.` : 'Given up.'}`
    case 'refused':
      return `Refused: ${reason}`
    case 'notified':
      return `Matched ${by} ${moment}, which only notifies`
    case 'waiting':
      return due ? `${reason}, until ${due.replace(/^on /, '')}` : reason
    default:
      return reason
  }
}
