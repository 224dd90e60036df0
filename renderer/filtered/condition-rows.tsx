import { Plus, X } from 'lucide-react'
import { type ReactNode, useId } from 'react'
import {
  type Condition,
  cautionFor,
  describeCondition,
  isDateKeyword,
  KEYWORDS,
  ruleSetSchema,
  whyUnreadable,
} from '../../shared/model/filtered-feed'
import { Button, IconButton } from '../ui/button'

const EXAMPLES = { before: '2030-12-31 or yesterday', after: '-2 weeks', olderThan: '12h', newerThan: '7d' }
const TEST_LABELS: Record<string, string> = { Match: 'matches', MatchNot: 'does not match', MatchMust: 'must match' }
const DATE_LABELS = { before: 'Dated before', after: 'Dated after', olderThan: 'Older than', newerThan: 'Newer than' }

export const BLANK_CONDITION: Condition = { keyword: 'titleMatch', value: '' }
export const BLANK_SET = ruleSetSchema.parse({ sources: [], blocks: [[BLANK_CONDITION]] })

function labelOf(keyword: Condition['keyword']): string {
  if (isDateKeyword(keyword)) return DATE_LABELS[keyword]
  return keyword.replace(
    /^(.)(.*?)(Match.*)$/,
    (_, first, rest, test) => `${first.toUpperCase()}${rest} ${TEST_LABELS[test]}`,
  )
}

/** Adds the delimiters to an expression that was typed without them, and makes it ignore case. */
export function completed({ keyword, value }: Condition): Condition {
  const isBare = !isDateKeyword(keyword) && !/^\s*([/#~%@!]).*\1[a-zA-Z]*\s*$|^\s*\{.*\}[a-zA-Z]*\s*$/s.test(value)
  return {
    keyword,
    value: isBare ? `/${value.replace(/\\.|\//g, (found) => (found === '/' ? '\\/' : found))}/i` : value,
  }
}

/** A tag such as `[1080p]` is refused unless it is typed between delimiters, which show that an expression is meant. */
export function problemOf(typed: Condition): string | null {
  if (!typed.value.trim() || isDateKeyword(typed.keyword)) return null
  const whole = completed(typed)
  return whyUnreadable(whole.value) ?? (whole.value === typed.value ? null : cautionFor(whole))
}

export function ConditionRows({
  block,
  onChange,
}: {
  block: Condition[]
  onChange(block: Condition[]): void
}): ReactNode {
  const id = useId()
  const rows = block.map((condition, index) => ({ ...condition, index }))
  return (
    <>
      {rows.map(({ keyword, value, index }) => {
        const problem = problemOf({ keyword, value })
        const whole = completed({ keyword, value })
        const words = problem ?? (value.trim() ? (cautionFor(whole) ?? describeCondition(whole)) : null)
        return (
          <div key={index} className="condition">
            <select
              aria-label="Condition"
              value={keyword}
              onChange={({ target }) => onChange(block.with(index, { keyword: target.value as typeof keyword, value }))}
            >
              {KEYWORDS.map((option) => (
                <option key={option} value={option}>
                  {labelOf(option)}
                </option>
              ))}
            </select>
            <input
              aria-label={labelOf(keyword)}
              aria-describedby={`${id}-${index}`}
              aria-invalid={problem !== null}
              placeholder={isDateKeyword(keyword) ? EXAMPLES[keyword] : 'ferry|harbour, or /Ferry/u'}
              value={value}
              onChange={({ target }) => onChange(block.with(index, { keyword, value: target.value }))}
            />
            <IconButton
              quiet
              icon={X}
              label="Remove this condition"
              onClick={() => onChange(block.toSpliced(index, 1))}
            />
            <div id={`${id}-${index}`} className={problem ? 'hint bad' : 'hint'} hidden={!words}>
              {words}
            </div>
          </div>
        )
      })}
      <Button look="link" icon={Plus} onClick={() => onChange([...block, BLANK_CONDITION])}>
        Add a condition
      </Button>
    </>
  )
}
