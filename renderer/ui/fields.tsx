import { FolderOpen, Search } from 'lucide-react'
import { type ComponentProps, type ReactNode, useId, useState } from 'react'
import { messageOf } from '../../shared/util/errors'
import { readNumber, readSize, type Scale, writeNumber, writeSize } from '../../shared/util/numbers'
import { call } from '../app/bridge'
import { attempt } from '../app/toasts'
import { IconButton } from './button'

export interface Described {
  label: string
  /** Shown under the field, to explain its present value. */
  hint?: ReactNode
  /** Shown in place of the hint. */
  problem?: string | null
}

interface Wiring {
  id: string
  'aria-describedby': string
  'aria-invalid': boolean
}

function Field({ label, hint, problem, children }: Described & { children(wiring: Wiring): ReactNode }): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="control">
        {children({ id, 'aria-describedby': `${id}-hint`, 'aria-invalid': Boolean(problem) })}
      </div>
      <div id={`${id}-hint`} className={problem ? 'hint bad' : 'hint'} aria-live={problem ? 'polite' : undefined}>
        {problem ?? hint}
      </div>
    </div>
  )
}

type Valued<Value> = Described & { value: Value; onChange(value: Value): void }
type TextProps = Valued<string> & Omit<ComponentProps<'input'>, 'value' | 'onChange'> & { after?: ReactNode }

export function TextField({ label, hint, problem, onChange, after, ...rest }: TextProps): ReactNode {
  return (
    <Field label={label} hint={hint} problem={problem}>
      {(wiring) => (
        <>
          <input {...wiring} {...rest} onChange={({ target }) => onChange(target.value)} />
          {after}
        </>
      )}
    </Field>
  )
}

/** One value a line. */
export function LinesField({
  value,
  onChange,
  placeholder,
  ...described
}: Valued<string[]> & { placeholder?: string }): ReactNode {
  return (
    <Field {...described}>
      {(wiring) => (
        <textarea
          {...wiring}
          placeholder={placeholder}
          value={value.join('\n')}
          onChange={({ target }) => onChange(target.value.split('\n'))}
        />
      )}
    </Field>
  )
}

type Quantity = Scale | 'size'

interface TypedNumber {
  text: string
  meaning: number | null
  /** What to ask the user when the text is ambiguous, as `1,500` can be. */
  question?: string
}

function readTyped(text: string, quantity: Quantity): TypedNumber {
  if (!text.trim()) return { text, meaning: null }
  try {
    return { text, meaning: quantity === 'size' ? readSize(text) : readNumber(text, quantity) }
  } catch (error) {
    return { text, meaning: Number.NaN, question: messageOf(error) }
  }
}

type NumberProps = Valued<number | null> &
  Pick<ComponentProps<'input'>, 'placeholder' | 'onBlur' | 'onKeyDown'> & { unit?: string; quantity?: Quantity }

/** Gives null for blank, and NaN for text that does not read. */
export function NumberField({ value, onChange, unit, quantity = 'large', problem, ...rest }: NumberProps): ReactNode {
  const [typed, setTyped] = useState<TypedNumber | null>(null)
  const write = quantity === 'size' ? writeSize : writeNumber
  const current = typed && Object.is(typed.meaning ?? 0, value ?? 0) ? typed : null
  const shown = current ?? readTyped(value === null ? '' : write(value), quantity)
  return (
    <TextField
      {...rest}
      value={shown.text}
      problem={shown.question ?? problem}
      after={unit && <span className="unit">{unit}</span>}
      onChange={(text) => {
        const next = readTyped(text, quantity)
        setTyped(next)
        onChange(next.meaning)
      }}
    />
  )
}

export function SelectField<Value extends string>({
  value,
  onChange,
  options,
  ...described
}: Valued<Value> & { options: [Value, string][] }): ReactNode {
  return (
    <Field {...described}>
      {(wiring) => (
        <select {...wiring} value={value} onChange={({ target }) => onChange(target.value as Value)}>
          {options.map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}

export function FolderField({ onPick, ...props }: TextProps & { onPick?(folder: string): void }): ReactNode {
  async function pick(): Promise<void> {
    const folder = await call('desktop.pickFolder', { title: props.label })
    if (folder) (onPick ?? props.onChange)(folder)
  }
  return (
    <TextField
      {...props}
      after={<IconButton icon={FolderOpen} label="Choose a folder" onClick={() => attempt(pick())} />}
    />
  )
}

export function Check({ label, hint, value, onChange, isSwitch }: Valued<boolean> & { isSwitch?: true }): ReactNode {
  const id = useId()
  return (
    <div className="check">
      <label>
        <input
          type="checkbox"
          role={isSwitch && 'switch'}
          checked={value}
          aria-describedby={hint ? id : undefined}
          onChange={({ target }) => onChange(target.checked)}
        />
        {label}
      </label>
      {hint && (
        <div id={id} className="hint">
          {hint}
        </div>
      )}
    </div>
  )
}

/** Esc clears it, and the down arrow goes on to the list below. */
export function SearchBox({
  label,
  value,
  onChange,
  onDown,
  onEnter,
}: Valued<string> & { onDown?(): void; onEnter?(): void }): ReactNode {
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={(event) => {
          const clears = event.key === 'Escape' && value !== ''
          if (clears || event.key === 'ArrowDown') event.preventDefault()
          if (clears) onChange('')
          if (event.key === 'ArrowDown') onDown?.()
          if (
            event.key === 'Enter' &&
            !event.ctrlKey &&
            !event.metaKey &&
            !event.repeat &&
            !event.nativeEvent.isComposing
          )
            onEnter?.()
        }}
      />
    </div>
  )
}

/** Fields that are folded away, and not drawn, until wanted. */
export function Folded({
  summary,
  startsOpen,
  children,
}: {
  summary: string
  startsOpen?: boolean
  children: ReactNode
}): ReactNode {
  const [open] = useState(startsOpen)
  const [isDrawn, setDrawn] = useState(startsOpen)
  return (
    <details open={open} onToggle={() => setDrawn(true)}>
      <summary>{summary}</summary>
      <div className="form">{isDrawn && children}</div>
    </details>
  )
}
