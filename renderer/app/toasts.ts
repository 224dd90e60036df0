import { create } from 'zustand'
import { wordsOf } from '../ui/field-names'

const MAX_TOASTS = 4
const LIFETIME_MS = { info: 5000, error: 12_000, withAction: 10_000 }

export interface Toast {
  message: string
  /** An alert stays until it is dismissed. */
  kind: 'info' | 'error' | 'alert'
  action?: { label: string; run(): unknown }
}

export const useToasts = create<Toast[]>(() => [])

export function dismiss(toast: Toast): void {
  useToasts.setState((toasts) => toasts.filter((other) => other !== toast), true)
}

export function showToast(message: string, kind: Toast['kind'] = 'info', action?: Toast['action']): void {
  const toast = { message, kind, action }
  const others = useToasts.getState().filter((other) => other.message !== message)
  const passing = others.filter((other) => other.kind !== 'alert').slice(1 - MAX_TOASTS)
  useToasts.setState([...others.filter((other) => other.kind === 'alert').slice(-MAX_TOASTS), ...passing, toast], true)
  if (kind !== 'alert') setTimeout(() => dismiss(toast), LIFETIME_MS[action ? 'withAction' : kind])
}

export function showError(error: unknown): void {
  showToast(wordsOf(error), 'error')
}

/** Sets work going, and shows its failure if it fails. */
export function attempt(work: unknown): void {
  Promise.resolve(work).catch(showError)
}
