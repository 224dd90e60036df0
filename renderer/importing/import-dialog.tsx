import { FileSearch, FolderOpen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { BROWSER_IMPORTS } from '../../shared/api/browser-access'
import { IMPORT_KINDS, type ImportKind, importKindSchema, reportSections } from '../../shared/model/imports'
import { plural } from '../../shared/util/units'
import { Elsewhere } from '../app/access'
import { bridge, call } from '../app/bridge'
import { useLive } from '../app/live'
import { attempt, showToast } from '../app/toasts'
import { Button, IconButton } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { describeSetting } from '../ui/field-names'
import { SelectField, TextField } from '../ui/fields'
import { withTilde } from '../ui/home'
import { Problem } from '../ui/notes'
import { useFoundProfiles } from './move-in'

const OFFERED = bridge.isBrowser ? BROWSER_IMPORTS : importKindSchema.options
const KINDS = OFFERED.map((kind): [ImportKind, string] => [kind, IMPORT_KINDS[kind].label])

export function ImportDialog({ profile }: { profile?: string }): ReactNode {
  const [kind, setKind] = useState<ImportKind>(OFFERED[0] ?? 'opml')
  const [typed, setPath] = useState(profile)
  const found = useFoundProfiles()
  const isProfile = kind === 'qbittorrent'
  const path = typed ?? ((isProfile && found[0]) || '')
  const { error, submit } = useSubmission()
  const trial = useLive(
    [],
    [kind, path],
    path.trim() ? () => call('imports.run', { kind, path: path.trim(), dryRun: true }) : null,
  )
  const report = trial.isCurrent ? trial.value : undefined
  const changesSomething =
    report && report.feeds.length + report.rules.length + report.settings.length + report.handled > 0

  async function pick(): Promise<void> {
    const { label, extensions } = IMPORT_KINDS[kind]
    const [file] = await call('desktop.pickFiles', { title: label, extensions })
    if (file) setPath(file)
  }

  async function pickFolder(): Promise<void> {
    const folder = await call('desktop.pickFolder', { title: IMPORT_KINDS[kind].label })
    if (folder) setPath(folder)
  }

  function choose(next: ImportKind): void {
    setKind(next)
    if (typed === profile) setPath(undefined)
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
        <SelectField<ImportKind> label="What" options={KINDS} value={kind} onChange={choose} />
        <TextField
          label="From"
          hint={`${isProfile ? 'Its folder, or its exported rules. ' : ''}It is only read, and importing downloads nothing`}
          readOnly={bridge.isBrowser}
          value={bridge.isBrowser ? path.slice(path.indexOf('/') + 1) : path}
          onChange={setPath}
          after={
            <>
              {isProfile && (
                <IconButton icon={FolderOpen} label="Choose a folder" onClick={() => attempt(pickFolder())} />
              )}
              <IconButton icon={FileSearch} label="Choose a file" onClick={() => attempt(pick())} />
            </>
          }
        />
        {isProfile &&
          found
            .filter((other) => other !== path)
            .map((other) => (
              <p key={other} className="muted">
                Also found:{' '}
                <Button look="link" onClick={() => setPath(other)}>
                  {withTilde(other)}
                </Button>
              </p>
            ))}
        {bridge.isBrowser && <Elsewhere what="Other programs’ profiles are imported" />}
        {trial.error && <Problem>{trial.error}</Problem>}
        {report && !changesSomething && <p className="muted">There is nothing new in it.</p>}
        {report &&
          reportSections({ ...report, settings: report.settings.map(describeSetting) }).map(([heading, lines]) => (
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
