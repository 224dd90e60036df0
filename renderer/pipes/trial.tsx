import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { FeedDraft } from '../../shared/model/feed'
import type { PipeTrial } from '../../shared/model/pipe-filter'
import { messageOf } from '../../shared/util/errors'
import { call } from '../app/bridge'
import { Button, IconButton } from '../ui/button'
import { Busy, Problem } from '../ui/notes'

const MAX_SHOWN = 20_000
const ATOM_CHILD =
  /(?=<(?:id|link|title|summary|content|updated|published|category|author|source|torrent:\w+|planet:excerpt)[\s>]|<\/entry>)/

/** The namespaces of the opening tag would fill the box, and are the same for every entry. */
const withoutNamespaces = (entry: string): string =>
  entry.replace(/<entry\s[^>]*>/, (tag) => tag.replace(/\sxmlns(?::[\w-]+)?=(?:"[^"]*"|'[^']*')/g, ''))

const linesOf = (entry: string): string[] => withoutNamespaces(entry.slice(0, MAX_SHOWN)).trim().split(ATOM_CHILD)

function Entry({ label, xml, other }: { label: string; xml: string; other: string | null }): ReactNode {
  const others = new Set(linesOf(other ?? xml))
  const lines = linesOf(xml).map((text, index) => ({ text, index }))
  return (
    <section aria-label={label}>
      <h3>{label}</h3>
      <pre tabIndex={0}>
        {lines.map(({ text, index }) => (
          <div key={index}>{index === 0 || others.has(text) ? text : <mark>{text}</mark>}</div>
        ))}
      </pre>
    </section>
  )
}

/** Tries the filters on one entry. It runs only when asked, since a half-typed name could be another program's. */
export function Trial({ id, feed }: { id?: string; feed(): FeedDraft }): ReactNode {
  const [{ trial, error, isBusy }, setState] = useState<{ trial?: PipeTrial; error?: string; isBusy?: true }>({})
  async function run(entry: number): Promise<void> {
    if (isBusy) return
    setState({ trial, isBusy: true })
    try {
      setState({ trial: await call('pipes.try', { id, feed: feed(), entry }) })
    } catch (cause) {
      setState({ error: messageOf(cause) })
    }
  }
  return (
    <>
      <div className="row">
        <Button onClick={() => run(trial?.index ?? 0)}>Try on an entry</Button>
        {trial && (
          <>
            <IconButton
              icon={ChevronLeft}
              label="Previous entry"
              disabled={trial.index === 0}
              onClick={() => run(trial.index - 1)}
            />
            <IconButton
              icon={ChevronRight}
              label="Next entry"
              disabled={trial.index + 1 === trial.total}
              onClick={() => run(trial.index + 1)}
            />
            <span className="grow clipped muted">
              {trial.index + 1} of {trial.total}: {trial.title}
            </span>
          </>
        )}
      </div>
      {isBusy && <Busy>Running…</Busy>}
      {error && <Problem>{error}</Problem>}
      {trial && (
        <>
          {trial.outcome === 'waits' ? <Problem>{trial.reason}</Problem> : <p role="status">{trial.reason}</p>}
          {trial.stderr.length > 0 && (
            <div className="trial">
              <Entry label="Error output" xml={trial.stderr.join('\n')} other={null} />
            </div>
          )}
          <div className="trial">
            <Entry label="Before" xml={trial.before} other={trial.after} />
            {trial.after && <Entry label="After" xml={trial.after} other={trial.before} />}
          </div>
        </>
      )}
    </>
  )
}
