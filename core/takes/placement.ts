import { resolve } from 'node:path'
import type { Head } from '../../shared/model/article'
import type { Rule } from '../../shared/model/rule'
import { BUILT_IN, type Settings } from '../../shared/model/settings'
import type { Placement } from '../../shared/model/take'
import { releaseOf } from '../../shared/rules/conditions'
import { expandHome, portableName } from '../platform/paths'

/** Fills in what was not chosen. A folder is the chosen one, else the category's, else the download folder. */
export function place(settings: Settings, choices: Partial<Placement>): Placement {
  const {
    category = '',
    paused = settings.addPaused,
    savePath,
    seedRatio = null,
    seedMinutes = null,
    skipFiles = [],
    inOrder = false,
  } = choices
  const chosenClient = choices.client === undefined ? settings.defaultClient : choices.client
  const client = chosenClient === BUILT_IN ? null : chosenClient
  const categoryFolder = settings.categories.find(({ name }) => name === category)?.folder ?? ''
  const folder = savePath || categoryFolder
  // Another client may run on another machine, where this one's folders mean nothing.
  const resolved = client === null ? resolve(settings.downloadDir, expandHome(folder)) : folder || null
  return { savePath: resolved, category, paused, client, seedRatio, seedMinutes, skipFiles, inOrder }
}

function fillIn(template: string, rule: Rule, head: Head, feedName: string, ownSeason?: number | null): string {
  const filled = template.replace(/\{(show|season|feed|rule)\}/g, (_, name: string) => {
    if (name === 'feed' || name === 'rule') return portableName(name === 'feed' ? feedName : rule.name)
    const { show, season, seasons, date } = releaseOf(head)
    if (name === 'show') return portableName((rule.follow && rule.show) || show || rule.name)
    return String(ownSeason ?? season ?? seasons[0] ?? date?.slice(0, 4) ?? 1).padStart(2, '0')
  })
  // A feed or a show that is named “~” must not lead to the home folder.
  return template.startsWith('{') ? filled.replace(/^~(?=[\\/]|$)/, '_') : filled
}

/** `season` is the episode's in the show's own count, which its title may not use. */
export function placeByRule(
  settings: Settings,
  rule: Rule,
  head: Head,
  feedName: string,
  season?: number | null,
): Placement {
  const { category, seedRatio, seedMinutes, start, client, saveTo } = rule
  return place(settings, {
    category,
    seedRatio,
    seedMinutes,
    savePath: fillIn(saveTo, rule, head, feedName, season),
    paused: start === 'default' ? undefined : start === 'paused',
    client: client ?? undefined,
  })
}
