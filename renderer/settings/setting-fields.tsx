import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { type Settings, scaleOf } from '../../shared/model/settings'
import { messageOf } from '../../shared/util/errors'
import { ForSetting } from '../app/access'
import { attempt } from '../app/toasts'
import { Check, type Described, FolderField, NumberField, TextField } from '../ui/fields'
import { withTilde } from '../ui/home'
import { changeSettings, useSettings } from './settings-store'

type KeyOf<Value> = { [Key in keyof Settings]: Settings[Key] extends Value ? Key : never }[keyof Settings]

interface Editing<Value> {
  value: Value
  problem: string | null
  onChange(value: Value): void
  onBlur(): void
  onKeyDown(event: KeyboardEvent): void
}

/** A typed setting is saved on Enter or on leaving the field, so that half a number never takes effect. Esc undoes it. */
function useEditing<Value>(
  key: keyof Settings,
  toSetting = (value: Value): unknown => value,
): [Editing<Value>, (value: Value) => void] {
  const stored = useSettings((settings) => settings[key]) as Value
  const [typed, setTyped] = useState<{ value: Value } | null>(null)
  const [problem, setProblem] = useState<string | null>(null)
  function save(value: Value): void {
    if (Number.isNaN(value)) return
    changeSettings({ [key]: toSetting(value) }).then(
      () => setTyped((now) => (now?.value === value ? null : now)),
      (error) => setProblem(messageOf(error).replace(`${key}: `, 'It ')),
    )
  }
  const onChange = (value: Value): void => {
    setTyped({ value })
    setProblem(null)
  }
  const onBlur = (): void => void (typed && save(typed.value))
  // Leaving the page fires no blur, so the value is saved on unmounting, and a refusal is shown as a toast.
  const onGone = useEffectEvent(() => {
    if (typed && !problem && !Number.isNaN(typed.value)) attempt(changeSettings({ [key]: toSetting(typed.value) }))
  })
  useEffect(() => () => onGone(), [])
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') onBlur()
    if (event.key !== 'Escape' || !typed) return
    event.preventDefault()
    setTyped(null)
    setProblem(null)
  }
  const editing = {
    value: typed ? typed.value : stored,
    problem,
    onChange,
    onBlur,
    onKeyDown,
  }
  return [
    editing,
    (value) => {
      onChange(value)
      save(value)
    },
  ]
}

export function SettingSwitch({ setting, ...described }: Described & { setting: KeyOf<boolean> }): ReactNode {
  const value = useSettings((settings) => settings[setting])
  return (
    <ForSetting setting={setting}>
      <Check isSwitch {...described} value={value} onChange={(isOn) => attempt(changeSettings({ [setting]: isOn }))} />
    </ForSetting>
  )
}

type NumberProps = Described & {
  setting: KeyOf<number | null>
  unit?: string
  placeholder?: string
  blankIsZero?: true
}

export function SettingNumber({ setting, blankIsZero, ...rest }: NumberProps): ReactNode {
  const [editing] = useEditing<number | null>(setting, (value) => value ?? (blankIsZero ? 0 : null))
  return (
    <ForSetting setting={setting}>
      <NumberField
        {...rest}
        {...editing}
        quantity={setting === 'minFreeSpace' ? 'size' : scaleOf(setting)}
        value={blankIsZero && editing.value === 0 ? null : editing.value}
      />
    </ForSetting>
  )
}

export function SettingText({
  setting,
  ...rest
}: Described & { setting: KeyOf<string>; placeholder?: string; list?: string; onFocus?(): void }): ReactNode {
  return (
    <ForSetting setting={setting}>
      <TextField {...rest} {...useEditing<string>(setting)[0]} />
    </ForSetting>
  )
}

export function SettingFolder({
  setting,
  ...rest
}: Described & { setting: KeyOf<string>; placeholder?: string }): ReactNode {
  const [editing, saveNow] = useEditing<string>(setting)
  const stored = useSettings((settings) => settings[setting])
  const value = editing.value === stored ? withTilde(stored) : editing.value
  return (
    <ForSetting setting={setting}>
      <FolderField {...rest} {...editing} value={value} onPick={saveNow} />
    </ForSetting>
  )
}

export function Section({ title, id, children }: { title: string; id?: string; children: ReactNode }): ReactNode {
  return (
    <section className="form" id={id} aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  )
}
