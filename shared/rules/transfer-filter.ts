import { stuckFor, type TransferState, type TransferView } from '../model/transfer'
import { foldForFilter } from '../util/fold'
import { parseFilter } from './words'

type Test = (transfer: TransferView, now: number) => boolean

function isIn(...states: TransferState[]): Test {
  return ({ state }) => states.includes(state)
}

/** The states that the window and the command filter by. A transfer may be in several. */
export const STATE_FILTERS = {
  downloading: { label: 'Downloading', test: isIn('downloading', 'metadata') },
  queued: { label: 'Queued', test: isIn('queued') },
  stuck: { label: 'Stuck', test: (transfer, now) => stuckFor(transfer, now) !== null },
  seeding: { label: 'Seeding', test: isIn('seeding') },
  owing: { label: 'Owes seeding', test: ({ owed, progress }) => owed !== null && progress > 0 },
  finished: { label: 'Finished', test: isIn('finished', 'sent') },
  paused: { label: 'Paused', test: isIn('paused') },
  checking: { label: 'Checking or moving', test: isIn('checking', 'moving') },
  error: { label: 'Needs attention', test: isIn('error', 'waiting') },
} satisfies Record<string, { label: string; test: Test }>
export type StateFilter = keyof typeof STATE_FILTERS
export const STATE_FILTER_IDS = Object.keys(STATE_FILTERS) as StateFilter[]

/** What is left out lets everything through. An empty category is none, and an empty rule is the user. */
export interface TransferFilter {
  words?: string
  state?: StateFilter
  category?: string
  rule?: string
}

const HASH_START = /^[a-f\d]{6,40}$/

export function filterTransfers(transfers: TransferView[], filter: TransferFilter, now: number): TransferView[] {
  const { words = '', state, category, rule } = filter
  const wanted = parseFilter(words)
  const hashStart = HASH_START.exec(words.trim().toLowerCase())?.[0]
  const hasWords = ({ name, category, rule, client, infoHash }: TransferView): boolean =>
    !wanted ||
    wanted.test(foldForFilter([name, category, rule, client].join(' '))) ||
    (hashStart !== undefined && infoHash.startsWith(hashStart))
  return transfers.filter(
    (transfer) =>
      (state === undefined || STATE_FILTERS[state].test(transfer, now)) &&
      (category === undefined || transfer.category === category) &&
      (rule === undefined || (transfer.rule ?? '') === rule) &&
      hasWords(transfer),
  )
}

/** Each client's queue in its order, the built-in engine's first, and then whatever is in no queue. */
export function byQueuePosition(a: TransferView, b: TransferView): number {
  if (a.queuePosition === null || b.queuePosition === null)
    return Number(a.queuePosition === null) - Number(b.queuePosition === null)
  return (a.client ?? '').localeCompare(b.client ?? '') || a.queuePosition - b.queuePosition
}
