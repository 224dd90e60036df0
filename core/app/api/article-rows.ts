import type { Article } from '../../../shared/model/article'
import type { ArticleRow, RowGroup } from '../../../shared/model/article-view'
import { describeTerms } from '../../../shared/model/article-words'
import { releaseOf } from '../../../shared/rules/conditions'
import { episodeOf, nameEpisode } from '../../../shared/rules/episode'
import type { Line } from '../../articles/episode-groups'
import type { History } from '../../takes/history'
import { isWorthShowing } from '../../takes/stored/brief'

type Fate = Pick<ArticleRow, 'takeStatus' | 'delivery' | 'addedHash'>

function fateOf(history: History, article: Article): Fate {
  const take = history.fateOf(article)
  const takeStatus = take && isWorthShowing(take) ? take.status : null
  const delivery = take && history.deliveryOf(take)
  return { takeStatus, delivery, addedHash: take && delivery ? take.infoHash : null }
}

function progressOf({ takeStatus, delivery }: Fate): number {
  if (delivery && delivery !== 'removed') return delivery === 'finished' ? 4 : 3
  return takeStatus === 'intended' ? 2 : takeStatus === 'waiting' || takeStatus === 'failed' ? 1 : 0
}

/** The article that a row's commands act on. For a closed group it is the release that got furthest, or else the first. */
export function subjectOf(history: History, { article, group }: Line): Article {
  if (!group || group.isOpen) return article
  const progress = group.releases.map((release) => progressOf(fateOf(history, release)))
  return group.releases[progress.indexOf(progress.reduce((a, b) => Math.max(a, b)))] ?? article
}

function namesOf(article: Article): Pick<RowGroup, 'show' | 'episode'> {
  const release = releaseOf(article)
  const episode = episodeOf(release, false)
  const what = episode && nameEpisode(episode, String(release.year ?? ''))
  return { show: release.show, episode: what?.replace(/^(this|episodes?|the episode of) /, '') ?? '' }
}

/** A closed group keeps the size, seeders and date of its first release, by which it is sorted. */
export function rowOf(history: History, line: Line): ArticleRow {
  const { article, group } = line
  const subject = subjectOf(history, line)
  const behind = group && !group.isOpen ? group.releases : [article]
  const releases = behind.map(releaseOf)
  const free = behind.find(({ freeleech, isPrivate }) => describeTerms(freeleech, isPrivate).includes('Freeleech'))
  const { freeleech, isPrivate } = free ?? article
  return {
    ...article,
    ...fateOf(history, subject),
    id: subject.id,
    read: behind.every(({ read }) => read),
    freeleech,
    isPrivate,
    resolutions: [...new Set(releases.flatMap(({ resolution }) => resolution ?? []))].sort((a, b) => b - a),
    releaseGroups: [...new Set(releases.flatMap((release) => release.group ?? []))],
    group: group && {
      key: group.key,
      ...namesOf(article),
      ids: group.releases.map(({ id }) => id),
      isOpen: group.isOpen,
    },
  }
}
