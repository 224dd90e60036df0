import { ArrowUp, Plus, X } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { describeSifter, whyUnusable } from '../../shared/model/filter-words'
import {
  BUILT_IN_FILTERS,
  isBuiltInFilter,
  type PipeFilter,
  readFilter,
  readParameters,
  writeParameters,
} from '../../shared/model/pipe-filter'
import { Button, IconButton } from '../ui/button'
import { LinesField, TextField } from '../ui/fields'

/** A filter as it is being typed. */
interface Row {
  program: string
  lines: string[]
  tee: string
}

function filtersOf(rows: Row[]): PipeFilter[] {
  return rows
    .filter(({ program }) => program.trim())
    .map(({ program, lines, tee }) => {
      const inline = readFilter(program)
      return {
        ...inline,
        parameters: { ...readParameters(lines), ...inline.parameters },
        tee: tee.trim() || inline.tee,
      }
    })
}

export function FilterRows({
  start,
  isOutput,
  onChange,
}: {
  start: PipeFilter[]
  isOutput?: true
  onChange(filters: PipeFilter[]): void
}): ReactNode {
  const [rows, setRows] = useState(() =>
    start.map((filter): Row => ({ ...filter, lines: writeParameters(filter.parameters) })),
  )
  const listId = useId()
  const noun = isOutput ? 'Output filter' : 'Filter'
  function change(edited: Row[]): void {
    setRows(edited)
    onChange(filtersOf(edited))
  }
  const numbered = rows.map((row, index) => ({ row, index }))
  return (
    <>
      <datalist id={listId}>
        {Object.keys(BUILT_IN_FILTERS).map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {numbered.map(({ row, index }) => {
        const edit = (changes: Partial<Row>): void => change(rows.with(index, { ...row, ...changes }))
        const { program } = readFilter(row.program)
        const [filter] = filtersOf([row])
        const isFilled = filter && Object.keys(filter.parameters).length > 0
        const problem = isFilled ? whyUnusable(filter) : null
        return (
          <fieldset key={index} className="card" aria-label={`${noun} ${index + 1}`}>
            <TextField
              label="Program"
              list={listId}
              placeholder="excerpt.py, or the path of a script"
              hint={isBuiltInFilter(program) ? BUILT_IN_FILTERS[program] : undefined}
              value={row.program}
              onChange={(typed) => edit({ program: typed })}
              after={
                <>
                  <IconButton
                    quiet
                    icon={ArrowUp}
                    label="Run this filter earlier"
                    disabled={index === 0}
                    onClick={() => change(rows.toSpliced(index, 1).toSpliced(index - 1, 0, row))}
                  />
                  <IconButton
                    quiet
                    icon={X}
                    label="Remove this filter"
                    onClick={() => change(rows.toSpliced(index, 1))}
                  />
                </>
              }
            />
            <LinesField
              label="Parameters"
              placeholder="name=value, one a line"
              hint={isFilled && describeSifter(filter)}
              problem={problem}
              value={row.lines}
              onChange={(lines) => edit({ lines })}
            />
            {isOutput && (
              <TextField
                label="Write to a file"
                placeholder="Blank changes the published feed instead"
                value={row.tee}
                onChange={(tee) => edit({ tee })}
              />
            )}
          </fieldset>
        )
      })}
      <div>
        <Button look="link" icon={Plus} onClick={() => change([...rows, { program: '', lines: [], tee: '' }])}>
          {isOutput ? 'Add an output filter' : 'Add a filter'}
        </Button>
      </div>
    </>
  )
}
