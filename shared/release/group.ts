import { LANGUAGE } from './languages'
import { pattern } from './patterns'
import { LESSER_TAG, VIDEO_TAG } from './quality'
import type { Title } from './title'
import { TRACK_TAG } from './tracks'

const AFTER_DASH = /- ?([a-z\d]{2,30})-?(?: ?\[[^\]]{1,30}\])?$/i
const IN_BRACKETS = /\[(?!cap\.|www\.)([a-z][\w.-]{1,30})\]$/i
const NOT_A_GROUP = pattern(
  'i',
)`^(?:${VIDEO_TAG}|${LESSER_TAG}|(?:${LANGUAGE}|${TRACK_TAG}|dl|rip|ray|ma|audio|subs?|bit|batch|eng|sample|trailer|dub|\d+|[\da-f]{8})$)`

/** Reads the release group. Anime groups put their name in front, and others after the tags. */
export function readGroup({ text, group, tagsAt, tagged, extension }: Title): string | null {
  if (group || !tagged) return group
  const tags = text.slice(tagsAt, extension ? -extension.length - 1 : undefined).replace(/\.torrent$/i, '')
  const names = [AFTER_DASH.exec(tags)?.[1], IN_BRACKETS.exec(tags)?.[1]]
  return names.find((name) => name && !NOT_A_GROUP.test(name)) ?? null
}
