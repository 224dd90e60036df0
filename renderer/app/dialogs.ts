import { create } from 'zustand'
import type { InputOf } from '../../shared/api/contract'
import type { WindowCalls } from '../../shared/api/desktop'
import type { ClientView } from '../../shared/model/client'
import type { FeedDraft, FeedView } from '../../shared/model/feed'
import type { TargetType, TargetView } from '../../shared/model/notice'
import type { RuleDraft } from '../../shared/model/rule'
import type { ShowView } from '../../shared/model/show-view'
import type { TransferView } from '../../shared/model/transfer'
import type { Damage } from '../transfers/damage'

export interface Question {
  title: string
  text: string
  /** The first is the default. */
  answers: { label: string; isDangerous?: boolean; isSecondary?: boolean }[]
}

export type OpenDialog =
  | { kind: 'feed'; id?: string; source?: FeedDraft['source'] }
  | { kind: 'feeds'; feeds: FeedView[]; isMove?: boolean }
  | { kind: 'feed-folder'; path: string }
  | { kind: 'rule'; id?: string; start?: Partial<RuleDraft>; chosenId?: string }
  | { kind: 'many-rules'; ids: string[] }
  | { kind: 'follow' }
  | { kind: 'show-names'; show: ShowView }
  | { kind: 'episodes'; ruleId: string }
  | { kind: 'add'; from: InputOf<WindowCalls['offers.open']>['from'] }
  | { kind: 'client'; saved?: ClientView }
  | { kind: 'target'; saved?: TargetView; type?: TargetType }
  | { kind: 'needs-you' }
  | { kind: 'link' }
  | { kind: 'import'; profile?: string }
  | { kind: 'why'; articleId: string; title: string }
  | { kind: 'repair'; damage: Damage[] }
  | { kind: 'move'; transfers: TransferView[] }
  | { kind: 'place'; title: string; answer(folder: string | null): void }
  | { kind: 'palette' }
  | { kind: 'shortcuts' }
  | { kind: 'question'; question: Question; answer(index: number | null): void }

/** The open dialogs, topmost last. */
export const useDialogs = create<(OpenDialog & { key: number })[]>(() => [])
let nextKey = 0

export function openDialog(dialog: OpenDialog): void {
  useDialogs.setState((open) => [...open, { ...dialog, key: nextKey++ }], true)
}

export function closeDialog(key: number): void {
  useDialogs.setState((open) => open.filter((dialog) => dialog.key !== key), true)
}

/** The index of the chosen answer; null for Cancel. */
export function ask(question: Question): Promise<number | null> {
  return new Promise((answer) => openDialog({ kind: 'question', question, answer }))
}

export async function confirm(title: string, text: string, label: string): Promise<boolean> {
  return (await ask({ title, text, answers: [{ label, isDangerous: true }] })) === 0
}
