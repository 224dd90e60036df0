import { bisect, remember } from '../../../../shared/util/collections'
import { type DateSpan, datesIn } from '../dates/date-forms'
import type { Cell, Heading } from './cells'
import { FIGURES, SIZES } from './figures'
import { type Label, labelOf, surest } from './labels'
import { type Run, runsOf } from './runs'

/** A size, a date or a figure in a row, with all that the page says about it. */
export interface Value {
  kind: 'size' | 'figure' | DateSpan['form']
  text: string
  /** The same for values that stand in the same place in their rows. */
  column: string
  /** How many of its kind come before it in its cell. */
  position: number
  label: Label | null
  heading?: Heading
  /** Where it is written: as all of an element's text, among words, or in an attribute. */
  stands: 'alone' | 'among' | 'stated'
  cell: Cell
}

interface Span {
  start: number
  end: number
  kind: Value['kind']
}

const MAX_SEARCHED = 1500
const WORD_BEFORE = /([\p{L}↑↓▲▼⬆⬇]{1,20}(?: \p{L}{1,9})?)(?:\(s\))?[\s:：=([.]{0,5}$/u
const WORD_AFTER = /^\s{0,2}([\p{L}↑↓▲▼⬆⬇]{1,20})(?![\p{L}]|\s?[:：])/u

function spansIn(text: string): Span[] {
  const spans: Span[] = []
  let rest = text
  const take = (found: Span[]): void => {
    spans.push(...found)
    for (const { start, end } of found) rest = rest.slice(0, start) + '\0'.repeat(end - start) + rest.slice(end)
  }
  const matches = (form: RegExp, kind: Span['kind']): Span[] =>
    Array.from(rest.matchAll(form), ({ index, 0: found }) => ({ start: index, end: index + found.length, kind }))
  // "5m" is an age and "5M" a size.
  take(matches(SIZES, 'size').filter(({ end }) => text[end - 1] !== 'm'))
  if (/\p{L}|\d[-/.:]\d/u.test(rest)) take(datesIn(rest).map(({ start, end, form }) => ({ start, end, kind: form })))
  take(matches(FIGURES, 'figure'))
  return spans.sort((a, b) => a.start - b.start)
}

/** Finds the values in the cells of one page. Rows repeat their words and classes, so each is read once. */
export class ValueFinder {
  readonly #labels = new Map<string, Label | null>()
  readonly #spans = new Map<string, Span[]>()

  readonly #labelOf = (words: string): Label | null => remember(this.#labels, words, () => labelOf(words))
  readonly #spansIn = (text: string): Span[] => remember(this.#spans, text, () => spansIn(text))

  /** Values in the title are left out, since a name may hold any figure. */
  valuesIn(cell: Cell, title: Node | undefined): Value[] {
    const { runs, stated } = runsOf(cell.nodes, title, this.#labelOf)
    // Among peers, "12:30" is two counts.
    if (cell.heading?.label === 'seeders' || /^peers$/i.test(cell.heading?.words ?? ''))
      for (const run of runs) run.text = run.text.replace(/^(\d+):(\d+)$/, '$1 / $2')
    const counts = new Map<string, number>()
    const placed = (
      kind: Value['kind'],
      { path }: Run,
    ): Pick<Value, 'kind' | 'column' | 'position' | 'heading' | 'cell'> => {
      const place = `${cell.column} ${kind === 'size' || kind === 'figure' ? kind : 'date'} ${cell.column ? '' : path}`
      const position = counts.get(place) ?? 0
      counts.set(place, position + 1)
      return { kind, column: `${place} ${position}`, position, heading: cell.heading, cell }
    }
    const shown = this.#shown(runs).map(({ kind, run, ...value }): Value => ({ ...value, ...placed(kind, run) }))
    const hidden = stated.flatMap((run): Value[] => {
      const isStamp = /^1\d{9}(\d{3})?$/.test(run.text)
      const spans = isStamp ? [{ start: 0, end: 13, kind: 'dated' as const }] : this.#spansIn(run.text)
      // A tooltip is a date only if it is little else: the name of a daily show holds one too.
      return spans
        .filter(
          ({ kind, start, end }) =>
            kind === 'size' || (kind === 'dated' && run.text.length - (end - start) < (run.label === 'date' ? 40 : 20)),
        )
        .map(({ kind, start, end }) => ({
          ...placed(kind, run),
          text: run.text.slice(start, end),
          label: run.label,
          stands: 'stated',
        }))
    })
    return [...shown, ...hidden]
  }

  #shown(runs: Run[]): (Pick<Value, 'kind' | 'text' | 'label' | 'stands'> & { run: Run })[] {
    const text = runs
      .map((run) => run.text)
      .join('\n')
      .slice(0, MAX_SEARCHED)
    let length = 0
    const ends = runs.map((run) => (length += run.text.length + 1))
    const indexAt = (place: number): number => bisect(0, runs.length, (at) => (ends[at] ?? 0) <= place)
    /** How deep the element is that holds both places. */
    const nearness = (from: number, to: number): number =>
      runs.slice(indexAt(from) + 1, indexAt(to) + 1).reduce((least, { joinedAt }) => Math.min(least, joinedAt), 1000)

    let used = 0
    const spans = this.#spansIn(text)
    return spans.map(({ start, end, kind }, at) => {
      const from = Math.max(used, start - 40)
      const before = WORD_BEFORE.exec(text.slice(from, start))
      const after = WORD_AFTER.exec(text.slice(end, Math.min(spans[at + 1]?.start ?? Infinity, end + 30)))
      const words = before?.[1] ?? ''
      const earlier = this.#labelOf(words.split(' ').at(-1) ?? '') ?? this.#labelOf(words)
      const later = kind === 'figure' ? this.#labelOf(after?.[1] ?? '') : null
      const afterEnd = end + (after?.[0].length ?? 0)
      const [nearBefore, nearAfter] = [nearness(from + (before?.index ?? 0), start), nearness(start, afterEnd - 1)]
      // In "Seeders 4 Leechers 2" a word names the figure after it, and in "4 seeders 2 leechers" the one before.
      const next = spans[at + 1]
      const isNextNearer = next && nearness(afterEnd - 1, next.start) > nearAfter
      const isLater = later && !isNextNearer && (!earlier || nearAfter > nearBefore || earlier === 'side')
      used = isLater ? afterEnd : end
      const run = runs[indexAt(start)] as Run
      const around =
        text.slice(Math.max(ends[indexAt(start) - 1] ?? 0, spans[at - 1]?.end ?? 0), start) +
        text.slice(end, Math.min(ends[indexAt(end - 1)] ?? 0, next?.start ?? Infinity))
      const label = surest([isLater ? later : earlier, run.label])
      return {
        kind,
        run,
        label,
        text: text.slice(start, end).replaceAll('\n', ' '),
        stands: /\p{L}/u.test(around) ? 'among' : 'alone',
      }
    })
  }
}
