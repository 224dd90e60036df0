import { type ReactNode, useState } from 'react'
import type { PipeFilter } from '../../shared/model/pipe-filter'
import { attempt } from '../app/toasts'
import { Section, SettingNumber } from '../settings/setting-fields'
import { changeSettings, useSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { FilterRows } from './filter-rows'

/** The filters are saved by a button, so that a refresh never runs a half-typed program name. */
function Filters({ stored }: { stored: PipeFilter[] }): ReactNode {
  const [edited, setEdited] = useState(stored)
  return (
    <>
      <FilterRows start={stored} onChange={setEdited} />
      {JSON.stringify(edited) !== JSON.stringify(stored) && (
        <div>
          <Button look="primary" onClick={() => attempt(changeSettings({ pipeFilters: edited }))}>
            Save filters
          </Button>
        </div>
      )}
    </>
  )
}

export function PipeSettings(): ReactNode {
  const stored = useSettings((settings) => settings.pipeFilters)
  return (
    <Section title="Pipe filters">
      <p className="hint">Every feed’s new entries go through these programs first. They stay on this computer.</p>
      <Filters key={JSON.stringify(stored)} stored={stored} />
      <div className="pair">
        <SettingNumber setting="pipeTimeoutSeconds" label="Stop a filter after (seconds)" />
      </div>
    </Section>
  )
}
