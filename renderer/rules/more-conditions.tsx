import type { ReactNode } from 'react'
import type { RuleDraft } from '../../shared/model/rule'
import { plural } from '../../shared/util/units'
import { Check, Folded, LinesField, NumberField, TextField } from '../ui/fields'
import type { FormProps } from './form-props'
import { limit } from './form-props'

function isInUse(draft: RuleDraft): boolean {
  const {
    minSize,
    maxSize,
    minSeeders,
    feedCategories,
    descriptionWords,
    preferences,
    pauseDays,
    takeFixes,
    notifyOnly,
  } = draft
  const hasSeedLimit = draft.seedRatio !== null || draft.seedMinutes !== null
  return (
    hasSeedLimit ||
    [
      minSize,
      maxSize,
      minSeeders,
      feedCategories,
      descriptionWords,
      preferences.length,
      pauseDays,
      takeFixes,
      notifyOnly,
    ].some(Boolean)
  )
}

function describeWait({ preferences, waitHours }: RuleDraft): string {
  const best = preferences.find((preference) => preference.trim())
  return best && waitHours ? `Then the best so far, unless “${best}” comes first` : 'Takes the best that is there'
}

export function MoreConditions({ draft, conditions, bind }: FormProps): ReactNode {
  const { categories, description, problems } = conditions
  return (
    <Folded summary="Size, seeders, preferred quality" startsOpen={isInUse(draft)}>
      <div className="pair">
        <NumberField label="Minimum size" placeholder="None" quantity="size" {...limit(bind('minSize'))} />
        <NumberField
          label="Maximum size"
          placeholder="None"
          quantity="size"
          problem={problems.maxSize}
          {...limit(bind('maxSize'))}
        />
      </div>
      <div className="pair">
        <NumberField
          label="Minimum seeders"
          placeholder="None"
          hint={draft.minSeeders > 0 && `Waits for ${plural(draft.minSeeders, 'seeder')}`}
          {...limit(bind('minSeeders'))}
        />
        <NumberField
          label="Pause after a match"
          unit="days"
          quantity="small"
          placeholder="0"
          hint={draft.pauseDays > 0 && `One match in ${plural(draft.pauseDays, 'day')}`}
          {...limit(bind('pauseDays'))}
        />
      </div>
      <TextField
        label="Feed categories"
        placeholder="Any"
        hint={categories?.description.replace('Titles', 'A category')}
        problem={problems.feedCategories}
        {...bind('feedCategories')}
      />
      <TextField
        label="Description contains"
        placeholder="Anything"
        hint={description?.description.replace('Titles', 'Descriptions')}
        problem={problems.descriptionWords}
        {...bind('descriptionWords')}
      />
      <div className="pair">
        <LinesField
          label="Prefer"
          placeholder={'2160p\n1080p'}
          hint="One a line, best first. One release of each episode or film is taken"
          problem={problems.preferences}
          {...bind('preferences')}
        />
        {!draft.follow && (
          <NumberField
            label="Wait for the best up to"
            unit="hours"
            quantity="small"
            placeholder="0"
            hint={describeWait(draft)}
            {...limit(bind('waitHours'))}
          />
        )}
      </div>
      <div className="pair">
        <NumberField label="Seed until ratio" quantity="small" placeholder="As in Settings" {...bind('seedRatio')} />
        <NumberField label="Seed for" unit="minutes" placeholder="As in Settings" {...bind('seedMinutes')} />
      </div>
      <Check
        label="Take each fix once"
        hint="A REPACK, PROPER or v2 of an episode already taken"
        {...bind('takeFixes')}
      />
      <Check label="Notify only" hint="Tells you of a match and adds nothing" {...bind('notifyOnly')} />
    </Folded>
  )
}
