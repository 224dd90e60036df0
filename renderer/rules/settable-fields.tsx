import type { ReactNode } from 'react'
import type { RuleDraft } from '../../shared/model/rule'
import { CategoryField } from '../adding/placement-fields'
import { SendToField } from '../clients/send-to-field'
import { Check, FolderField, LinesField, NumberField, SelectField, TextField } from '../ui/fields'
import { FeedTicks } from './feed-ticks'
import { type Bind, limit } from './form-props'

interface Settable {
  label: string
  control(label: string, bind: Bind): ReactNode
}
type KeyOf<Value> = { [Key in keyof RuleDraft]: RuleDraft[Key] extends Value ? Key : never }[keyof RuleDraft]

const words =
  (
    key: 'mustContain' | 'mustNotContain' | 'episodeFilter' | 'feedCategories' | 'descriptionWords',
  ): Settable['control'] =>
  (label, bind) => <TextField label={label} {...bind(key)} />
const tick =
  (key: KeyOf<boolean>): Settable['control'] =>
  (label, bind) => <Check label={label} {...bind(key)} />
const amount =
  (key: KeyOf<number>, quantity?: 'size' | 'small', unit?: string): Settable['control'] =>
  (label, bind) => (
    <NumberField label={label} placeholder="None" quantity={quantity} unit={unit} {...limit(bind(key))} />
  )

/** The fields that can be given one value in many rules. */
export const SETTABLE = {
  category: { label: 'Category', control: (_, bind) => <CategoryField {...bind('category')} /> },
  saveTo: {
    label: 'Save to',
    control: (label, bind) => (
      <FolderField label={label} hint="{show}, {season}, {feed} and {rule} are filled in" {...bind('saveTo')} />
    ),
  },
  client: { label: 'Send to', control: (_, bind) => <SendToField {...bind('client')} /> },
  start: {
    label: 'Start',
    control: (label, bind) => (
      <SelectField
        label={label}
        options={[
          ['default', 'As the Add dialog does'],
          ['started', 'Started'],
          ['paused', 'Paused'],
        ]}
        {...bind('start')}
      />
    ),
  },
  feeds: {
    label: 'Feeds and folders',
    control: (_, bind) => (
      <FeedTicks
        value={{ feeds: bind('feeds').value, folders: bind('folders').value }}
        onChange={({ feeds, folders }) => {
          bind('feeds').onChange(feeds)
          bind('folders').onChange(folders)
        }}
      />
    ),
  },
  enabled: { label: 'Enabled', control: tick('enabled') },
  mustContain: { label: 'Must contain', control: words('mustContain') },
  mustNotContain: { label: 'Must not contain', control: words('mustNotContain') },
  episodeFilter: { label: 'Episode filter', control: words('episodeFilter') },
  smartFilter: { label: 'Smart episode filter', control: tick('smartFilter') },
  takeFixes: { label: 'Take each fix once', control: tick('takeFixes') },
  maxAgeDays: { label: 'Ignore older than', control: amount('maxAgeDays', 'small', 'days') },
  minSize: { label: 'Minimum size', control: amount('minSize', 'size') },
  maxSize: { label: 'Maximum size', control: amount('maxSize', 'size') },
  minSeeders: { label: 'Minimum seeders', control: amount('minSeeders') },
  feedCategories: { label: 'Feed categories', control: words('feedCategories') },
  descriptionWords: { label: 'Description contains', control: words('descriptionWords') },
  preferences: {
    label: 'Prefer',
    control: (label, bind) => <LinesField label={label} hint="One a line, best first" {...bind('preferences')} />,
  },
  waitHours: { label: 'Wait for the best up to', control: amount('waitHours', 'small', 'hours') },
  pauseDays: { label: 'Pause after a match', control: amount('pauseDays', 'small', 'days') },
  freeleechOnly: { label: 'Freeleech only', control: tick('freeleechOnly') },
  maxPerDay: { label: 'Most a day', control: amount('maxPerDay') },
  notifyOnly: { label: 'Notify only', control: tick('notifyOnly') },
  seedRatio: {
    label: 'Seed until ratio',
    control: (label, bind) => (
      <NumberField label={label} quantity="small" placeholder="As in Settings" {...bind('seedRatio')} />
    ),
  },
  seedMinutes: {
    label: 'Seed for',
    control: (label, bind) => (
      <NumberField label={label} unit="minutes" placeholder="As in Settings" {...bind('seedMinutes')} />
    ),
  },
} satisfies Partial<Record<keyof RuleDraft, Settable>>
export type SettableKey = keyof typeof SETTABLE
