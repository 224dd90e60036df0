import { type KeyboardEvent, type ReactNode, useState } from 'react'
import type { TransferDetails } from '../../shared/model/transfer'
import { formatPercent, formatSize } from '../../shared/util/units'
import { call } from '../app/bridge'
import { showError } from '../app/toasts'
import { Grid } from '../ui/grid'
import type { Column } from '../ui/grid-columns'
import type { Choice } from '../ui/selection'
import { choose, NOTHING_CHOSEN, rangeOf } from '../ui/selection'

type Row = TransferDetails['files'][number] & { index: number }

const FAULT_LABELS = { changed: 'Changed', missing: 'Missing' }

function Done({ wanted, progress, fault }: Row): ReactNode {
  if (fault) return <span className={wanted ? 'bad' : undefined}>{FAULT_LABELS[fault]}</span>
  return wanted || progress === 1 ? formatPercent(progress) : 'Not fetched'
}

/** A transfer's files, each with its tick. Space flips the ticks of the chosen rows. */
export function FilesPage({ infoHash, files }: { infoHash: string; files: TransferDetails['files'] }): ReactNode {
  const [chosen, setChosen] = useState(NOTHING_CHOSEN)
  // Ticks show at once, and are dropped from here when the details agree or the change fails.
  const [asked, setAsked] = useState<ReadonlyMap<number, boolean>>(new Map())
  const unanswered = [...asked].filter(([index, wanted]) => files[index]?.wanted !== wanted)
  if (unanswered.length < asked.size) setAsked(new Map(unanswered))
  const cursor = Number(chosen.cursorId ?? -1)

  function rowAt(index: number): Row | undefined {
    const file = files[index]
    return file && { ...file, index, wanted: asked.get(index) ?? file.wanted }
  }

  function tick(indexes: number[], wanted: boolean): void {
    setAsked((before) => new Map([...before, ...indexes.map((index) => [index, wanted] as const)]))
    call('transfers.chooseFiles', { infoHash, [wanted ? 'want' : 'skip']: indexes }).catch((error) => {
      setAsked(new Map())
      showError(error)
    })
  }

  function chooseFile(index: number, how: Choice): void {
    const [from, to] = rangeOf(chosen, cursor, index, how, files.length)
    setChosen(
      choose(
        chosen,
        index,
        how,
        from,
        Array.from({ length: to - from + 1 }, (_, offset) => String(from + offset)),
      ),
    )
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== ' ' || !(event.target as Element).matches('[role=grid]')) return
    event.preventDefault()
    const indexes = Array.from(chosen.ids, Number)
    if (indexes.length > 0)
      tick(
        indexes,
        indexes.some((index) => !rowAt(index)?.wanted),
      )
  }

  const columns: Column<Row>[] = [
    {
      id: 'path',
      label: 'File',
      compact: 'title',
      cell: ({ index, path, wanted }) => (
        <>
          <input
            type="checkbox"
            tabIndex={-1}
            aria-label={`Download ${path}`}
            checked={wanted}
            onChange={({ target }) => tick([index], target.checked)}
            onFocus={({ target }) => target.closest<HTMLElement>('[role=grid]')?.focus()}
          />
          <span className={wanted ? 'title clipped' : 'clipped'} title={path}>
            {path}
          </span>
        </>
      ),
    },
    { id: 'size', label: 'Size', width: 90, isFigure: true, cell: ({ size }) => formatSize(size) },
    { id: 'done', label: 'Done', width: 110, isFigure: true, cell: (row) => <Done {...row} /> },
  ]

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the grid inside it.
    <div className="column" onKeyDown={onKeyDown}>
      <Grid
        label="Files"
        columns={columns}
        total={files.length}
        rowAt={rowAt}
        selection={{ cursor, has: ({ index }) => chosen.ids.has(String(index)), choose: chooseFile }}
      />
    </div>
  )
}
