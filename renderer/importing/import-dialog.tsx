import { FileSearch } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { IMPORT_KINDS, type ImportKind, importKindSchema, reportSections } from '../../shared/imports'
import { plural } from '../../shared/units'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { attempt, showToast } from '../app/toasts'
import { Button, IconButton } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { SelectField, TextField } from '../ui/fields'
import { Problem } from '../ui/notes'

const KINDS = importKindSchema.options.map((kind): [ImportKind, string] => [kind, IMPORT_KINDS[kind].label])

export function ImportDialog(): ReactNode {
  const [kind, setKind] = useState<ImportKind>('opml')
  const [path, setPath] = useState('')
  const { error, submit } = useSubmission()
  const trial = useLive(
    [],
    [kind, path],
    path.trim() ? () => call('imports.run', { kind, path: path.trim(), dryRun: true }) : null,
  )
  const report = trial.isCurrent ? trial.value : undefined
  const changesSomething = report && report.feeds.length + report.rules.length + report.settings.length > 0

  async function pick(): Promise<void> {
    const { label, extensions } = IMPORT_KINDS[kind]
    const [file] = await call('desktop.pickFiles', { title: label, extensions })
    if (file) setPath(file)
  }

  async function save(): Promise<void> {
    const { feeds, rules } = await call('imports.run', { kind, path: path.trim(), dryRun: false })
    showToast(`Imported ${plural(feeds.length, 'feed')} and ${plural(rules.length, 'rule')}`)
  }

  return (
    <Dialog
      title="Import"
      problem={error}
      onSubmit={() => submit(save)}
      buttons={
        <Button type="submit" look="primary" disabled={!changesSomething}>
          Import
        </Button>
      }
    >
      <div className="form">
        <SelectField<ImportKind> label="What" options={KINDS} value={kind} onChange={setKind} />
        <TextField
          label="From"
          hint="It is only read, and importing downloads nothing"
          value={path}
          onChange={setPath}
          after={<IconButton icon={FileSearch} label="Choose a file" onClick={() => attempt(pick())} />}
        />
        {trial.error && <Problem>{trial.error}</Problem>}
        {report && !changesSomething && <p className="muted">There is nothing new in it.</p>}
        {report &&
          reportSections(report).map(([heading, lines]) => (
            <section key={heading} className="card selectable" aria-label={heading}>
              <h3>{heading}</h3>
              <ul>
                {[...new Set(lines)].map((line) => (
                  <li key={line}>{line}</li>
                ))}
              </ul>
            </section>
          ))}
      </div>
    </Dialog>
  )
}
