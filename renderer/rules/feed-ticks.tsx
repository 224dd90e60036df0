import { memo, type ReactNode, useCallback, useRef } from 'react'
import { foldersOf } from '../../shared/model/feed-folder'
import { hasNoFeeds, type RuleDraft } from '../../shared/model/rule'
import { knownFolders } from '../feeds/feed-choice'
import { useFeeds } from '../feeds/feeds-store'
import { Check, Folded } from '../ui/fields'

type Reading = Pick<RuleDraft, 'feeds' | 'folders'>

const toggled = (list: string[], one: string, isOn: boolean): string[] =>
  isOn ? [...list, one] : list.filter((other) => other !== one)

/** Memoised, so that typing in the rule does not draw thousands of boxes again. */
const Ticks = memo(function Ticks({
  feeds: chosen,
  folders,
  onChange,
}: Reading & { onChange(reading: Reading): void }): ReactNode {
  const feeds = useFeeds() ?? []
  const ids = chosen === 'all' ? [] : chosen
  const ticked = new Set(ids)
  const change = (next: Reading): void => onChange(hasNoFeeds(next) ? { feeds: 'all', folders: [] } : next)
  return (
    <fieldset className="ticks" aria-label="Feeds">
      {foldersOf([...knownFolders(), ...folders]).map((path) => (
        <Check
          key={`/${path}`}
          label={`All in ${path}, also those put there later`}
          value={folders.includes(path)}
          onChange={(isOn) => change({ feeds: ids, folders: toggled(folders, path, isOn) })}
        />
      ))}
      {feeds.map(({ id, name }) => (
        <Check
          key={id}
          label={name}
          value={ticked.has(id)}
          onChange={(isOn) => change({ feeds: toggled(ids, id, isOn), folders })}
        />
      ))}
      <div className="hint">None ticked means every feed</div>
    </fieldset>
  )
})

/** Which folders and feeds a rule reads. */
export function FeedTicks({ value, onChange }: { value: Reading; onChange(reading: Reading): void }): ReactNode {
  const feeds = useFeeds() ?? []
  const latest = useRef(onChange)
  latest.current = onChange
  const change = useCallback((next: Reading) => latest.current(next), [])
  const ticked = new Set(value.feeds === 'all' ? [] : value.feeds)
  const names = [
    ...value.folders.map((path) => `all in ${path}`),
    ...feeds.flatMap(({ id, name }) => (ticked.has(id) ? name : [])),
  ]
  const summary = names.join(', ') || (value.feeds === 'all' ? 'every feed, also those added later' : 'none left')
  return (
    <Folded summary={`Feeds: ${summary}`} startsOpen={hasNoFeeds(value)}>
      <Ticks feeds={value.feeds} folders={value.folders} onChange={change} />
    </Folded>
  )
}
