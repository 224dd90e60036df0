import { plural } from '../../shared/util/units'
import { call } from '../app/bridge'
import { ask } from '../app/dialogs'
import { showToast } from '../app/toasts'

/** Asks once what becomes of the episodes whose unfinished downloads were removed. */
export async function askAboutEpisodes(episodes: { takeId: string; label: string }[]): Promise<void> {
  const [first] = episodes
  if (!first) return
  const isOne = episodes.length === 1
  const subject = isOne ? first.label : plural(episodes.length, 'episode')
  const answer = await ask({
    title: `Try another release of ${subject}?`,
    text: `${isOne ? 'It' : 'They'} had not finished. Weir can take the next best release now, or never take ${isOne ? 'the episode' : 'these episodes'}. If you cancel, only a release that is posted later is taken.`,
    answers: [{ label: 'Try another' }, { label: isOne ? 'Skip the episode' : 'Skip the episodes', isSecondary: true }],
  })
  if (answer === null) return
  const choice = answer === 0 ? 'another' : 'skip'
  let added = 0
  for (const { takeId } of episodes) added += (await call('shows.afterRemoval', { takeId, choice })).added
  if (choice === 'skip') showToast(`Skipped ${subject}`)
  else
    showToast(
      added > 0 ? `Added ${plural(added, 'other release')}` : 'No other release was added yet. The Shows tab says why.',
    )
}
