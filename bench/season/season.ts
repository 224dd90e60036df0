import { inventSeason } from './invent'
import { playToQbittorrent } from './play-qbittorrent'
import { type Play, playToWeir } from './play-weir'
import { type Score, score } from './score'

const EVERY_HOURS = 6

/** Plays one season to both clients, and prints each one's mistakes. */
export async function compareOnSeason(seed: number, given: Omit<Play, 'everyHours'>): Promise<void> {
  const season = inventSeason(seed)
  const play = { ...given, everyHours: EVERY_HOURS }
  const theirs = score(season, await playToQbittorrent(season, EVERY_HOURS))
  const { requests, questions, searches } = await playToWeir(season, play)
  const ours = score(season, requests)
  const answered =
    questions.length > 0 ? score(season, (await playToWeir(season, { ...play, answers: true })).requests) : ours
  const rows: [string, Score][] = [
    ['Weir', ours],
    ['Weir, with its questions answered', answered],
    ['qBittorrent', theirs],
  ]
  const lines = [
    `Season ${seed}: ${season.shows.length} shows, ${season.postings.length} releases`,
    '| Client | Missed | Doubled | Unwanted |',
    '|---|---|---|---|',
    ...rows.map(
      ([name, { missed, doubled, unwanted }]) =>
        `| ${name} | ${missed.length} | ${doubled.length} | ${unwanted.length} |`,
    ),
    `Weir's searches: ${searches}. Its questions: ${questions.length}.`,
    ...questions.map((question) => `  asked: ${question}`),
    ...Object.entries(ours).flatMap(([kind, mistakes]) => mistakes.map((mistake: string) => `  ${kind}: ${mistake}`)),
  ]
  console.log(lines.join('\n'))
}
