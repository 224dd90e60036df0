import { type ReactNode, useState } from 'react'
import type { Follow } from '../../shared/model/show'
import { LANGUAGE_NAMES } from '../../shared/release/languages'
import { namePlace, readPlace } from '../../shared/rules/shows/place'
import { plural } from '../../shared/util/units'
import { Check, NumberField, SelectField, TextField } from '../ui/fields'
import { type FormProps, limit } from './form-props'

const RESOLUTIONS = [2160, 1080, 720, 480]

interface Props {
  follow: Follow
  change(changes: Partial<Follow>): void
}

/** Like a number field, it gives NaN for text that does not read. */
function readStart(text: string): Follow['from'] {
  const origin = { group: null, postedAt: null }
  try {
    return { ...readPlace(text), ...origin }
  } catch {
    return { season: null, number: Number.NaN, date: null, ...origin }
  }
}

function StartFields({ follow: { from }, change }: Props): ReactNode {
  const [first] = useState(typeof from === 'string' ? null : from)
  const [typed, setTyped] = useState<string | null>(null)
  const own: [string, string][] = first
    ? [
        [
          'first',
          `From ${first.season === null && first.number !== null ? `episode ${first.number}` : namePlace(first)}`,
        ],
      ]
    : []
  function type(text: string): void {
    setTyped(text)
    change({ from: readStart(text) })
  }
  return (
    <div className={typed === null ? undefined : 'pair uneven'}>
      <SelectField
        label="Episodes"
        value={typed !== null ? 'typed' : typeof from === 'string' ? from : 'first'}
        options={[
          ...own,
          ['all', 'From the start'],
          ['next', 'From the next to come'],
          ['typed', 'From another episode…'],
        ]}
        onChange={(choice) => {
          if (choice === 'typed') return type('')
          setTyped(null)
          change({ from: choice === 'all' || choice === 'next' ? choice : (first ?? 'next') })
        }}
      />
      {typed !== null && <TextField label="First episode" placeholder="2x5" value={typed} onChange={type} />}
    </div>
  )
}

function ResolutionFields({ follow: { resolutions, upgradeUntil }, change }: Props): ReactNode {
  const [best, ...fallbacks] = resolutions
  const [offered] = useState(() => [...new Set([...RESOLUTIONS, ...resolutions])].sort((a, b) => b - a))
  const optionsOf = (some: number[]): [string, string][] => some.map((one) => [String(one), `${one}p`])
  const set = (next: number[]): void =>
    change({ resolutions: next, upgradeUntil: next.slice(0, -1).find((one) => one === upgradeUntil) ?? null })
  return (
    <>
      <div className="pair">
        <SelectField
          label="Resolution"
          hint={fallbacks.length > 0 && resolutions.map((one) => `${one}p`).join(', else ')}
          value={String(best ?? '')}
          options={[...optionsOf(offered), ['', 'Any']]}
          onChange={(one) => set(one ? [Number(one), ...fallbacks.filter((other) => other !== Number(one))] : [])}
        />
        {fallbacks.length > 0 && (
          <SelectField
            label="Upgrade until"
            hint={upgradeUntil ? 'A better release is taken as well' : 'The first release taken is kept'}
            value={String(upgradeUntil ?? '')}
            options={[
              ['', 'No upgrades'],
              ...optionsOf(resolutions.filter((one) => one !== fallbacks.at(-1) || one === upgradeUntil)),
            ]}
            onChange={(one) => change({ upgradeUntil: one ? Number(one) : null })}
          />
        )}
      </div>
      {best && (
        <fieldset className="row wrapping fallbacks" aria-label="Fall back to">
          <span className="hint">Fall back to</span>
          {offered
            .filter((one) => one !== best)
            .map((one) => (
              <Check
                key={one}
                label={`${one}p`}
                value={fallbacks.includes(one)}
                onChange={(isOn) => set(isOn ? [...resolutions, one] : resolutions.filter((other) => other !== one))}
              />
            ))}
        </fieldset>
      )}
    </>
  )
}

/** The known languages, and the chosen one if it is none of them. */
function languageOptions(chosen: string, suffix = ''): [string, string][] {
  return [...new Set([...LANGUAGE_NAMES, chosen])]
    .filter((name) => name && name !== 'none')
    .sort()
    .map((name) => [name, name.replace(/^./, (first) => first.toUpperCase()) + suffix])
}

/** What a rule that follows a show takes of it. */
export function FollowFields({ draft, conditions, bind, follow }: FormProps & { follow: Follow }): ReactNode {
  const change: Props['change'] = (changes) => bind('follow').onChange({ ...follow, ...changes })
  const { group, dub, subtitles, isMultiAudio, withSpecials, year } = follow
  return (
    <>
      <TextField
        label="Show"
        data-first
        hint={`${year ? `The show of ${year}, under` : 'Under'} any of its names. No spin-offs, films or extras`}
        problem={conditions.problems.show}
        {...bind('show')}
      />
      <StartFields follow={follow} change={change} />
      <ResolutionFields follow={follow} change={change} />
      <div className="pair">
        <TextField label="Preferred group" placeholder="Any" value={group} onChange={(group) => change({ group })} />
        <NumberField
          label="Wait for the best up to"
          unit="hours"
          quantity="small"
          placeholder="0"
          hint={draft.waitHours > 0 ? `Others wait ${plural(draft.waitHours, 'hour')}` : 'Takes the best that is there'}
          {...limit(bind('waitHours'))}
        />
      </div>
      <div className="pair">
        <SelectField
          label="Sound"
          value={dub}
          options={[['', 'Original'], ...languageOptions(dub, ' dub')]}
          onChange={(dub) => change({ dub })}
        />
        <SelectField
          label="Subtitles"
          value={subtitles}
          options={[['', 'English, or not named'], ['none', 'None (raw)'], ...languageOptions(subtitles)]}
          onChange={(subtitles) => change({ subtitles })}
        />
      </div>
      <div className="pair">
        <Check label="Dual audio" value={isMultiAudio} onChange={(isMultiAudio) => change({ isMultiAudio })} />
        <Check
          label="Specials and OVAs too"
          value={withSpecials}
          onChange={(withSpecials) => change({ withSpecials })}
        />
      </div>
    </>
  )
}
