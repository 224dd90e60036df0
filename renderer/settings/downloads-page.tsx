import { Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Settings } from '../../shared/model/settings'
import { plural } from '../../shared/util/units'
import { ForSetting, maySet } from '../app/access'
import { call } from '../app/bridge'
import { confirm } from '../app/dialogs'
import { attempt } from '../app/toasts'
import { Button, IconButton } from '../ui/button'
import { FolderField, TextField } from '../ui/fields'
import { withTilde } from '../ui/home'
import { Section, SettingFolder, SettingNumber, SettingSwitch } from './setting-fields'
import { changeSettings, useSettings } from './settings-store'

const MAX_NAMED = 8
const BLANK = { name: '', folder: '' }

async function removeCategory(name: string): Promise<void> {
  const users = (await call('rules.list', {})).filter(({ category }) => category === name)
  const names = users.slice(0, MAX_NAMED).map((rule) => `“${rule.name}”`)
  const text = `${plural(users.length, 'rule uses', 'rules use')} it: ${names.join(', ')}${users.length > MAX_NAMED ? ' and others' : ''}. Without it, a rule that has no folder of its own saves to the download folder.`
  if (users.length > 0 && !(await confirm(`Remove the category ${name}?`, text, 'Remove'))) return
  await changeSettings({ categories: useSettings.getState().categories.filter((other) => other.name !== name) })
}

function Categories(): ReactNode {
  const categories = useSettings((settings) => settings.categories)
  const [draft, setDraft] = useState(BLANK)
  const save = (next: Settings['categories']): void => attempt(changeSettings({ categories: next }))
  const exists = categories.some(({ name }) => name === draft.name.trim())
  return (
    <>
      {categories.length === 0 ? (
        <p className="muted">
          A category gives rules and the Add dialog a folder by name.{maySet('categories') && ' Add one below.'}
        </p>
      ) : (
        <ul className="boxed lines" aria-label="Categories">
          {categories.map((category) => (
            <li key={category.name} className="row">
              <Button look="link" title="Change its folder" onClick={() => setDraft(category)}>
                {category.name}
              </Button>
              <span className="grow clipped muted">{withTilde(category.folder) || 'The download folder'}</span>
              <IconButton
                quiet
                icon={Trash2}
                label={`Remove ${category.name}`}
                onClick={() => attempt(removeCategory(category.name))}
              />
            </li>
          ))}
        </ul>
      )}
      {maySet('categories') && (
        <form
          className="row bottom"
          onSubmit={(event) => {
            event.preventDefault()
            save(
              exists
                ? categories.map((other) => (other.name === draft.name.trim() ? draft : other))
                : [...categories, draft],
            )
            setDraft(BLANK)
          }}
        >
          <TextField label="Category name" value={draft.name} onChange={(name) => setDraft({ ...draft, name })} />
          <div className="grow">
            <FolderField
              label="Category folder"
              value={draft.folder}
              onChange={(folder) => setDraft({ ...draft, folder })}
            />
          </div>
          <Button type="submit" disabled={!draft.name.trim()}>
            {exists ? 'Change folder' : 'Add category'}
          </Button>
        </form>
      )}
    </>
  )
}

export function DownloadsPage(): ReactNode {
  return (
    <>
      <Section title="Downloads">
        <SettingFolder setting="downloadDir" label="Download folder" />
        <SettingNumber
          blankIsZero
          setting="minFreeSpace"
          label="Keep free on the disk"
          placeholder="No limit"
          hint="A download that would leave less waits, counting what the others still need"
        />
        <SettingSwitch
          setting="addPaused"
          label="Add torrents paused"
          hint="The Add dialog’s default, which Download and rules follow too"
        />
      </Section>
      <Section title="Categories">
        <ForSetting setting="categories">
          <Categories />
        </ForSetting>
      </Section>
      <Section title="Queue and seeding">
        <div className="pair">
          <SettingNumber
            setting="maxActiveDownloads"
            label="Active downloads"
            hint="One that finds no peers takes no place"
          />
          <SettingNumber
            setting="maxActiveSeeds"
            label="Active seeds"
            hint="Besides private torrents, the most recently finished"
          />
        </div>
        <div className="pair">
          <SettingNumber setting="seedRatio" label="Seed until ratio" placeholder="No limit" />
          <SettingNumber setting="seedMinutes" label="Seed for" unit="minutes" placeholder="No limit" />
        </div>
      </Section>
    </>
  )
}
