import { type ComponentProps, createContext, type ReactNode, use, useLayoutEffect, useRef, useState } from 'react'
import { messageOf } from '../../shared/util/errors'
import { Button } from './button'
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
    dialog?.querySelector<HTMLElement>('[data-first]')?.focus()
    return () => dialog?.close()
  }, [])
  // `cancel` is handled too, because `close` comes a frame after Esc and the next key would find the dialog still open.
  return <dialog ref={element} aria-label={label} onCancel={close} onClose={close} {...rest} />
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
        (cause) => setError(messageOf(cause)),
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
  onSubmit,
  children,
}: Props): ReactNode {
  const close = useCloseDialog()
  return (
    <Modal label={title} className={size}>
      <form
        noValidate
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
