import { type ReactNode, useEffect } from 'react'
import { create } from 'zustand'
import type { PipeFilter } from '../../shared/model/pipe-filter'
import { call } from '../app/bridge'
import { ask } from '../app/dialogs'
import { showView } from '../app/navigation'
import { attempt } from '../app/toasts'
import { Section, SettingNumber } from '../settings/setting-fields'
import { useSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { FilterRows } from './filter-rows'

/** Filters that are typed and not saved. They outlast the page, so that neither leaving it nor a refusal loses them. */
const useUnsaved = create<{ filters: PipeFilter[] | null }>(() => ({ filters: null }))

function edit(filters: PipeFilter[]): void {
  const isSame = JSON.stringify(filters) === JSON.stringify(useSettings.getState().pipeFilters)
  useUnsaved.setState({ filters: isSame ? null : filters })
}

async function save(pipeFilters: PipeFilter[]): Promise<void> {
  await call('settings.set', { changes: { pipeFilters } })
  useUnsaved.setState({ filters: null })
  await useSettings.reload()
}

async function askAboutUnsaved(): Promise<void> {
  const { filters } = useUnsaved.getState()
  if (!filters) return
  const answer = await ask({
    title: 'Save the pipe filters?',
    text: 'You changed them in Settings. They do not run until they are saved.',
    answers: [{ label: 'Save filters' }, { label: 'Discard', isSecondary: true }],
  })
  if (answer === 0) await save(filters)
  else if (answer === 1) useUnsaved.setState({ filters: null })
  else showView('settings', 'RSS')
}

/** The filters are saved by a button, so that a refresh never runs a half-typed program name. */
export function PipeSettings(): ReactNode {
  const stored = useSettings((settings) => settings.pipeFilters)
  const { filters } = useUnsaved()
  useEffect(() => () => attempt(askAboutUnsaved()), [])
  return (
    <Section title="Pipe filters">
      <p className="hint">Every feed’s new entries go through these programs first. They stay on this computer.</p>
      <FilterRows key={JSON.stringify(stored)} start={filters ?? stored} onChange={edit} />
      {filters && (
        <div>
          <Button look="primary" onClick={() => attempt(save(filters))}>
            Save filters
          </Button>
        </div>
      )}
      <div className="pair">
        <SettingNumber setting="pipeTimeoutSeconds" label="Stop a filter after (seconds)" />
      </div>
    </Section>
  )
}
