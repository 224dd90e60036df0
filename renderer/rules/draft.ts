import type { RuleDraft } from '../../shared/model/rule'
import { showKey } from '../../shared/release/show-key'

const NUMBER_PROBLEMS: Partial<Record<keyof RuleDraft, string>> = {
  maxAgeDays: '“Ignore older than” needs a number of days',
  minSize: '“Minimum size” needs a size, such as 700 MB',
  maxSize: '“Maximum size” needs a size, such as 4 GB',
  minSeeders: '“Minimum seeders” needs a number',
  pauseDays: '“Pause after a match” needs a number of days',
  waitHours: '“Wait for the best up to” needs a number of hours',
  seedRatio: '“Seed until ratio” needs a number, such as 1.5',
  seedMinutes: '“Seed for” needs a number of minutes',
}

/** Names the first field whose text is no number, and says what it needs. */
export function numberProblemOf(draft: RuleDraft): string | null {
  const from = draft.follow?.from
  if (typeof from === 'object' && Number.isNaN(from.number))
    return '“First episode” needs an episode, such as 2x5, 17 or 2030-03-04'
  return Object.entries(NUMBER_PROBLEMS).find(([key]) => Number.isNaN(draft[key as keyof RuleDraft]))?.[1] ?? null
}

/** Whether every alternative of Must contain holds the show's name. A choice in brackets, closed yet or not, is no alternative. */
function namesShow({ mustContain, show }: RuleDraft): boolean {
  const alternatives = mustContain.replace(/\([^()]*/g, (choice) => choice.replaceAll('|', ' ')).split('|')
  return (
    alternatives.every((words) => !words.trim() || showKey(`.${words}`).includes(showKey(show))) &&
    mustContain.trim() !== ''
  )
}

/** The draft with one field changed, and those that go along with it. */
export function changed<Key extends keyof RuleDraft>(before: RuleDraft, key: Key, value: RuleDraft[Key]): RuleDraft {
  const after = { ...before, [key]: value }
  if (before.follow) return key === 'show' && before.name === before.show ? { ...after, name: after.show } : after
  // Words that ask for something else would otherwise match nothing.
  return key === 'mustContain' && namesShow(before) && !namesShow(after) ? { ...after, show: '' } : after
}
