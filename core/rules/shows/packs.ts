import type { Episode } from '../../../shared/model/rule'
import type { Place } from '../../../shared/model/show'
import type { Take } from '../../../shared/model/take'
import type { TorrentFile, TransferDetails } from '../../../shared/model/transfer'
import { isPack, isRegular } from '../../../shared/rules/episode'
import { type FileEpisode, sightFile } from '../../../shared/rules/library/file-episode'
import { packReader } from '../../../shared/rules/library/pack-files'
import { episodesAt } from '../../../shared/rules/shows/pack-gaps'
import { comparePlaces, namePlace } from '../../../shared/rules/shows/place'
import type { ShowFacts } from '../../../shared/rules/shows/show-facts'
import { MEDIA } from '../../takes/fakes'
import type { History } from '../../takes/history'
import type { RuleStore } from '../rule-store'
import type { ShowStore } from './show-store'
import { ShowStudy } from './show-study'

interface Needs {
  history: History
  showStore: ShowStore
  rules: RuleStore
}

/** The regular episodes in one file of a pack. */
function placesIn(file: FileEpisode | null, pack: Episode, { article }: Take, facts: ShowFacts): Place[] {
  const isEpisode = file && isRegular(file.episode) && file.episode.numbers.length > 0
  return isEpisode ? sightFile(file, facts, article.date, pack).places : []
}

/** Reads a pack's files as episodes. */
export class Packs {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** What the ticked files hold, and which are unticked. Null if it is no pack, or its files name no episodes. */
  choose(take: Take, files: TorrentFile[]): { holds: Episode[]; skipFiles: number[] } | null {
    const { episode: pack, ticksFrom } = take
    if (!pack || !isPack(pack) || !isRegular(pack)) return null
    const { history, showStore } = this.#with
    const facts = new ShowStudy(showStore.open(), history).factsOf(pack.show ?? '')
    const readFile = packReader(files)
    const places = files.map(({ path }) => placesIn(readFile(path), pack, take, facts))
    const skipped = new Set(ticksFrom ? this.#unwanted(take, ticksFrom, places, facts) : take.placement.skipFiles)
    const videos = files.flatMap(({ path }, index) => (MEDIA.test(path) ? [index] : []))
    if (!ticksFrom && videos.every((index) => places[index]?.length === 0)) return null
    const held = videos.filter((index) => !skipped.has(index)).flatMap((index) => places[index] ?? [])
    const distinct = [...new Map(held.map((place) => [namePlace(place), place])).values()].sort(comparePlaces)
    return {
      holds: episodesAt(distinct, pack),
      skipFiles: held.length === 0 && ticksFrom ? [...files.keys()] : [...skipped],
    }
  }

  /** What a pack holds once the user has changed its ticks. A file that is whole counts, ticked or not. */
  heldIn(take: Take, files: TransferDetails['files']): Episode[] | null {
    const skipFiles = files.flatMap(({ wanted, progress }, index) => (wanted || progress === 1 ? [] : index))
    const ticked = { ...take, ticksFrom: undefined, placement: { ...take.placement, skipFiles } }
    return this.choose(ticked, files)?.holds ?? null
  }

  /** The files of episodes that are had, or not followed. All of them, if it has none of the gaps that it was taken for. */
  #unwanted(take: Take, from: Place, places: Place[][], facts: ShowFacts): number[] {
    const { history, rules } = this.#with
    const namesIn = (one: Take): string[] =>
      facts.sightingsOf(one).flatMap((sighting) => sighting.places.map(namePlace))
    const counts = ({ ruleId }: Take): boolean =>
      ruleId === null || take.ruleId === null || ruleId === take.ruleId || Boolean(rules.find(take.ruleId)?.follow)
    const isHeld = (other: Take): boolean =>
      other !== take && counts(other) && ['had', 'coming', 'skipped'].includes(history.holdingOf(other) ?? '')
    const [gaps, had] = [new Set(namesIn(take)), new Set(facts.takes.filter(isHeld).flatMap(namesIn))]
    const hasGap = places.flat().some((place) => gaps.has(namePlace(place)))
    const isWanted = (place: Place): boolean =>
      gaps.has(namePlace(place)) || (comparePlaces(place, from) >= 0 && !had.has(namePlace(place)))
    return places.flatMap((own, index) => (hasGap && own.some(isWanted) ? [] : index))
  }
}
