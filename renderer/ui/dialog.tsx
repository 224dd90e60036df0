import {
  type ComponentProps,
  createContext,
  type ReactNode,
  type SyntheticEvent,
  use,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import { confirm } from '../app/dialogs'
import { Button } from './button'
import { isCompact } from './compact'
import { wordsOf } from './field-names'
import { Problem } from './notes'
import { useSignal } from './use-signal'

export const CloseDialog = createContext<() => void>(() => {})

export function useCloseDialog(): () => void {
  return use(CloseDialog)
}

/** The browser's modal dialog, which holds focus inside and gives it back. `data-first` marks where focus starts. */
export function Modal({ label, ...rest }: ComponentProps<'dialog'> & { label: string }): ReactNode {
  const element = useRef<HTMLDialogElement>(null)
  const close = useCloseDialog()
  useLayoutEffect(() => {
    const dialog = element.current
    dialog?.showModal()
    // A focused field would raise a phone's keyboard over a dialog that has not been read yet.
    if (isCompact()) dialog?.focus()
    else dialog?.querySelector<HTMLElement>('[data-first]')?.focus()
    return () => dialog?.close()
  }, [])
  // `cancel` is handled too, because `close` comes a frame after Esc and the next key would find the dialog still open.
  return (
    <dialog
      ref={element}
      aria-label={label}
      tabIndex={isCompact() ? -1 : undefined}
      onCancel={close}
      onClose={close}
      {...rest}
    />
  )
}

export interface Submission {
  isBusy: boolean
  error: string | null
  /** Closes the dialog when `work` succeeds, unless it gives false. A failure is shown in the dialog. */
  submit(work: (closed: AbortSignal) => Promise<unknown>): void
  clearError(): void
}

export function useSubmission(): Submission {
  const close = useCloseDialog()
  const [isBusy, setBusy] = useState(false)
  const [error, setError] = useState<string | null>(null)
  const closed = useSignal()
  function submit(work: (closed: AbortSignal) => Promise<unknown>): void {
    if (isBusy) return
    setBusy(true)
    setError(null)
    work(closed())
      .then(
        (result) => result !== false && close(),
        (cause) => setError(wordsOf(cause)),
      )
      .finally(() => setBusy(false))
  }
  return { isBusy, error, submit, clearError: () => setError(null) }
}

interface Props {
  title: string
  size?: 'small' | 'wide' | 'full'
  /** Beside the title. */
  badge?: ReactNode
  buttons?: ReactNode
  closeLabel?: string
  problem?: string | null
  /** It has no fields, so its text takes focus and can be scrolled by keyboard. */
  isReadOnly?: boolean
  /** Esc asks before it discards: when this is true, or with `if-typed` once any field has been changed. */
  isEdited?: boolean | 'if-typed'
  onSubmit?(): void
  children: ReactNode
}

export function Dialog({
  title,
  size,
  badge,
  buttons,
  closeLabel = 'Cancel',
  problem,
  isReadOnly,
  isEdited,
  onSubmit,
  children,
}: Props): ReactNode {
  const close = useCloseDialog()
  const wasTypedIn = useRef(false)
  function onEscape(event: SyntheticEvent): void {
    if (event.defaultPrevented) return
    event.preventDefault()
    if (!(isEdited === 'if-typed' ? wasTypedIn.current : isEdited)) close()
    else void confirm('Discard your changes?', 'They have not been saved.', 'Discard').then((yes) => yes && close())
  }
  return (
    <Modal
      label={title}
      className={size}
      onCancel={onEscape}
      // Android's Back then goes through the history, where it can be refused more than once.
      closedby={isEdited && isCompact() ? 'none' : undefined}
      // The browser lets a page refuse `cancel` only once in a row, so the key itself is taken.
      onKeyDown={(event) => isEdited && event.key === 'Escape' && !event.nativeEvent.isComposing && onEscape(event)}
    >
      <form
        noValidate
        onChange={() => {
          wasTypedIn.current = true
        }}
        onSubmit={(event) => {
          event.preventDefault()
          onSubmit?.()
        }}
      >
        <div className="dialog-head">
          <h2>{title}</h2>
          {badge}
        </div>
        <div className="dialog-body" tabIndex={isReadOnly ? 0 : undefined}>
          {children}
        </div>
        <div className="dialog-foot">
          <div className="grow">{problem && <Problem>{problem}</Problem>}</div>
          <Button onClick={close}>{closeLabel}</Button>
          {buttons}
        </div>
      </form>
    </Modal>
  )
}
