import type { ReactNode } from 'react'
import { libraryOf } from '../../shared/model/library'
import { type RuleDraft, ruleDraftSchema } from '../../shared/model/rule'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { useSettings } from '../settings/settings-store'
import { Check, FolderField } from '../ui/fields'
import { withTilde } from '../ui/home'

interface Props {
  draft: RuleDraft
  /** A title that the rule matches. */
  matched?: string
  onChange(library: string | null): void
}

/** A rule's library folder, with the path that one of its releases would get. */
export function LibraryField({ draft: { library, show, follow }, matched, onChange }: Props): ReactNode {
  const preset = useSettings((settings) => libraryOf(null, settings, false) || libraryOf(null, settings, true))
  const title = matched ?? `${show || 'Show'} S01E01`
  const question = { rule: { ...ruleDraftSchema.parse({}), library, show, follow }, title }
  const { value, error } = useLive(['settings'], question, () => call('library.example', question))
  const blankHint = (library ?? preset) ? 'Only episodes and films go to the library' : 'Blank is none'
  return (
    <>
      {library !== '' && (
        <FolderField
          label="Library"
          placeholder={withTilde(preset) || 'None'}
          hint={value ? `Such as ${withTilde(value)}` : blankHint}
          problem={error?.replace(/^library: /, 'It ')}
          value={library ?? ''}
          onChange={(typed) => onChange(typed || null)}
        />
      )}
      {(preset || library === '') && (
        <Check
          label="Keep out of the library"
          value={library === ''}
          onChange={(isOut) => onChange(isOut ? '' : null)}
        />
      )}
    </>
  )
}
