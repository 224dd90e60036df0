import type { ArticleView } from '../../shared/model/article-view'
import { describeTake } from '../../shared/model/take-words'
import { episodeOf, isRegular } from '../../shared/rules/episode'
import { isMagnet } from '../../shared/util/magnet'
import { MASK } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import type { Action } from '../app/action'
import { bridge, call } from '../app/bridge'
import { confirm, openDialog } from '../app/dialogs'
import { useNavigation } from '../app/navigation'
import { showToast } from '../app/toasts'
import { fetchFullText } from '../full-text/article-text'
import { changeLayout, useSettings } from '../settings/settings-store'
import { draftFollow } from '../shows/follow-dialog'
import { subjectOf } from '../ui/selection'
import { behind, setOpen, showArticles, toggleRead, useArticles } from './articles-store'

/** Downloading more than this at once needs confirming, since it is probably a slip of Ctrl+A. */
const MANY_DOWNLOADS = 10
const MAX_NAMED = 6

const chosenIds = (): string[] => [...useArticles.getState().chosen.ids]
const isReading = (): boolean => useNavigation.getState().view === 'rss'
const hasChoice = (): boolean => isReading() && useArticles.getState().chosen.ids.size > 0

function onArticle(run: (article: ArticleView) => unknown): Action {
  const id = (): string => subjectOf(useArticles.getState().chosen) ?? ''
  return { run: async () => run(await call('articles.get', { id: id() })), isEnabled: hasChoice }
}

export async function downloadArticles(ids: string[]): Promise<void> {
  const takes = await call('articles.download', { ids, torrentsOnly: true })
  const without = ids.length - takes.length
  if (without > 0)
    showToast(
      ids.length === 1
        ? 'This article has no torrent.'
        : `${plural(without, 'article has', 'articles have')} no torrent.`,
    )
  const failed = takes.find(({ status }) => status === 'failed' || status === 'refused')
  if (failed) showToast(`${failed.title}: ${describeTake(failed)}`, 'error')
  else if (takes.length > 1) showToast(`${plural(takes.length, 'torrent')} in the transfers`)
}

/** Asks first about many, and about releases in closed groups, whose rows do not show which would be taken. */
async function downloadChosen(): Promise<void> {
  const ids = chosenIds()
  const hasHidden = (await behind(ids)).length > ids.length
  if (hasHidden || ids.length > MANY_DOWNLOADS) {
    const named = await Promise.all(ids.slice(0, MAX_NAMED).map((id) => call('articles.get', { id })))
    const lines = [
      hasHidden
        ? 'A closed row stands for several releases. Open it to choose another. These are chosen:'
        : 'Each is added at once, with the defaults:',
      ...named.map(({ title }) => title),
      ...(ids.length > named.length ? [`and ${ids.length - named.length} more`] : []),
    ]
    if (!(await confirm(`Download ${plural(ids.length, 'article')}?`, lines.join('\n'), 'Download'))) return
  }
  await downloadArticles(ids)
}

function open({ id, torrent, link, linkMayBeTorrent }: ArticleView): void {
  if (torrent || linkMayBeTorrent) openDialog({ kind: 'add', from: { articleId: id } })
  else showToast(`This article has no torrent.${link ? ' O opens its page.' : ''}`)
}

export function createRule({ id, title, release }: ArticleView): void {
  const words = (release.show || title)
    .replace(/["|*?]/g, ' ')
    .replace(/\s+/g, ' ')
    .trim()
  const isEpisodeOrFilm = episodeOf(release, false) !== null
  const start = {
    name: words,
    mustContain: words,
    show: isEpisodeOrFilm ? release.show : '',
    smartFilter: isEpisodeOrFilm,
  }
  openDialog({ kind: 'rule', start, chosenId: id })
}

export function canFollow({ release }: ArticleView): boolean {
  const episode = episodeOf(release, false)
  return release.show !== '' && episode !== null && isRegular(episode)
}

export async function follow({ id }: ArticleView): Promise<void> {
  openDialog(await draftFollow({ articleId: id }))
}

async function copyLinks(): Promise<void> {
  const links = await call('articles.links', { ids: chosenIds() })
  if (links.length > 0) await call('desktop.copy', { text: links.join('\n') })
  const isMasked = bridge.isBrowser && links.some((link) => link.includes(MASK) || isMagnet(link))
  const copied = `Copied ${plural(links.length, 'link')}${isMasked ? ', without passkeys or trackers' : ''}`
  showToast(links.length > 0 ? copied : 'This article has no link')
}

async function openPage({ id }: { id: string }): Promise<void> {
  const url = await call('articles.pageLink', { id })
  if (url) await call('desktop.openLink', { url })
  else showToast('This article has no page')
}

/** Opens the chosen row if it is a closed group, since the user has yet to say which release is meant. */
function openChosenGroup(): boolean {
  const { chosen, page } = useArticles.getState()
  const id = chosen.ids.size === 1 ? subjectOf(chosen) : null
  const group = page?.rows.find((row) => id !== null && row.group?.ids.includes(id))?.group
  if (group?.isOpen === false) setOpen(group, true)
  return group?.isOpen === false
}

const isGrouped = (): boolean => useSettings.getState().layout.groupEpisodes

export const articleActions = {
  openArticle: {
    run: () => openChosenGroup() || onArticle(open).run(),
    isEnabled: hasChoice,
    keysWithin: '[role=grid]',
  },
  download: { run: () => openChosenGroup() || downloadChosen(), isEnabled: hasChoice },
  follow: onArticle(follow),
  createRule: onArticle(createRule),
  why: onArticle(({ id, title }) => openDialog({ kind: 'why', articleId: id, title })),
  toggleRead: { run: () => toggleRead(chosenIds()), isEnabled: hasChoice },
  copyLink: { run: copyLinks, isEnabled: hasChoice },
  fetchFullText: onArticle(({ id }) => fetchFullText(id)),
  openPage: onArticle(openPage),
  toggleGrouping: { run: () => changeLayout({ groupEpisodes: !isGrouped() }), isEnabled: isReading },
  toggleUnreadOnly: {
    run: () => showArticles({ unreadOnly: !useArticles.getState().unreadOnly }),
    isEnabled: isReading,
  },
} satisfies Record<string, Action>
