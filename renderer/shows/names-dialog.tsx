import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react'
import type { InputOf } from '../../shared/api/contract'
import type { WindowCalls } from '../../shared/api/desktop'
import type { Numbering } from '../../shared/model/show'
import type { ShowView } from '../../shared/model/show-view'
import { showKey } from '../../shared/release/show-key'
import { readPlace } from '../../shared/rules/shows/place'
import { describeNumbering } from '../../shared/rules/shows/show-words'
import { InputError } from '../../shared/util/errors'
import { call } from '../app/bridge'
import { Button } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { TextField } from '../ui/fields'
import { revealShow, useShows } from './shows-store'

type Changes = Omit<InputOf<WindowCalls['shows.edit']>, 'id'>

/** The numbering by which both name one episode. */
function readNumbering(titled: string, meant: string): Pick<Numbering, 'written' | 'season' | 'offset'> {
  const [from, to] = [readPlace(titled), readPlace(meant)]
  if (from.number === null || to.number === null || to.season === null)
    throw new InputError('Give a number such as 17, and the season and episode that it stands for, such as 2x5')
  const offset = from.number - to.number
  if (offset < 0 || !Number.isInteger(offset))
    throw new InputError('The number in the titles must be a whole number, and no lower than the episode’s')
  return { written: from.season, season: to.season, offset }
}

const onEnter = (run: () => void) => (event: KeyboardEvent) => {
  if (event.key !== 'Enter' || event.nativeEvent.isComposing) return
  event.preventDefault()
  run()
}

/** Each change is made at once. */
export function NamesDialog({ show: opened }: { show: ShowView }): ReactNode {
  const [show, setShow] = useState(opened)
  const [typed, setTyped] = useState({ name: '', titled: '', meant: '' })
  const { error, submit } = useSubmission()
  const others = useShows(({ all }) => all)?.filter(({ id }) => id !== show.id) ?? []
  const twin = others.find(({ names }) => names.some((name) => showKey(name) === showKey(typed.name)))
  const suggestions = useId()
  const nameField = useRef<HTMLInputElement>(null)
  const bind = (key: keyof typeof typed): { value: string; onChange(value: string): void } => ({
    value: typed[key],
    onChange: (value) => setTyped({ ...typed, [key]: value }),
  })

  function change(changes: () => Changes, cleared: Partial<typeof typed> = {}): void {
    submit(async () => {
      const edited = await call('shows.edit', { id: show.id, ...changes() })
      // The button that was pressed is about to be removed or disabled.
      if (document.activeElement?.matches('button')) nameField.current?.focus()
      setShow(edited)
      setTyped((before) => ({ ...before, ...cleared }))
      void revealShow(edited.id)
      return false
    })
  }
  const addName = (): void => void (typed.name.trim() && change(() => ({ addNames: [typed.name] }), { name: '' }))
  const addNumbering = (): void =>
    change(() => ({ addNumberings: [readNumbering(typed.titled, typed.meant)] }), { titled: '', meant: '' })

  return (
    <Dialog title={`Names and numberings of ${show.name}`} closeLabel="Done" problem={error}>
      <div className="form">
        <ul className="boxed lines" aria-label="Names">
          {show.names.map((name) => (
            <li key={name} className="row">
              <span className="grow clipped">{name}</span>
              {showKey(name) !== showKey(show.name) && (
                <Button
                  look="link"
                  aria-label={`Split off ${name}`}
                  onClick={() => change(() => ({ removeNames: [name] }))}
                >
                  Split off
                </Button>
              )}
            </li>
          ))}
        </ul>
        <TextField
          ref={nameField}
          label="Another name"
          data-first
          list={suggestions}
          hint={
            twin
              ? `${twin.name} and ${show.name} become one show`
              : 'Releases under any of the names count as this show'
          }
          onKeyDown={onEnter(addName)}
          after={
            <Button disabled={!typed.name.trim()} onClick={addName}>
              {twin ? 'Merge' : 'Add name'}
            </Button>
          }
          {...bind('name')}
        />
        <datalist id={suggestions}>
          {others.map(({ id, name }) => (
            <option key={id} value={name} />
          ))}
        </datalist>
        <hr />
        {show.numberings.length === 0 ? (
          <p className="muted">If one group’s episode 17 is another’s 2x05, say so here, and it is taken once.</p>
        ) : (
          <ul className="boxed lines" aria-label="Numberings">
            {show.numberings.map((numbering) => (
              <li key={JSON.stringify(numbering)} className="row">
                <span className="grow">{describeNumbering(numbering)}</span>
                <Button look="link" onClick={() => change(() => ({ removeSeasons: [numbering.season] }))}>
                  Unlink season {numbering.season}
                </Button>
              </li>
            ))}
          </ul>
        )}
        <div className="pair">
          <TextField label="Titles that say" placeholder="17" onKeyDown={onEnter(addNumbering)} {...bind('titled')} />
          <TextField
            label="Mean episode"
            placeholder="2x5"
            onKeyDown={onEnter(addNumbering)}
            after={
              <Button disabled={!typed.titled.trim() || !typed.meant.trim()} onClick={addNumbering}>
                Add numbering
              </Button>
            }
            {...bind('meant')}
          />
        </div>
      </div>
    </Dialog>
  )
}
