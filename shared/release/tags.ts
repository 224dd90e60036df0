import { KIND, PLAIN_KIND } from './kind'
import type { Name } from './name'
import type { Numbering } from './numbering'
import { CJK, END, pattern, START } from './patterns'
import { findTags, isOnlyTags, isUsualTag, leadingTags, type Tag, trailingTags } from './tag-words'
import type { Title } from './title'

/** The words of a title that are neither the show's name nor an episode's, in lower case. */
export interface Tags {
  /** Those that can be trusted to say what the release is. */
  labels: string
  /** Those, and whatever follows the first video tag. */
  tags: string
}

const FIELD = /[^[\](){}|]+/g
const HAS_KIND = pattern()`${START}${KIND}${END}`
const HAS_CJK = pattern()`[${CJK}]`

export function readTags(title: Title, numbering: Numbering | null, name: Name, group: string | null): Tags {
  const { text, lower, tagsAt, extension } = title
  const from = Math.max(name.end, numbering && numbering.end <= tagsAt ? numbering.end : 0)
  const isEpisode = numbering !== null && !numbering.seasonPack && !numbering.label
  const between = text.slice(from, tagsAt).replace(/^[话話集回화회]/, '')
  const labels = [name.tags, numbering?.label ?? '']
  if (title.group && title.group.length > 2 && isOnlyTags(title.group)) labels.push(title.group)
  for (const { 0: field, index } of between.length > 1 ? between.matchAll(FIELD) : []) {
    labels.push(/[[({]/.test(between.charAt(index - 1)) ? bracketed(field) : outsideTitle(field, isEpisode))
  }

  let rest = lower.slice(Math.max(from, tagsAt), extension ? -extension.length - 1 : undefined)
  for (const other of [title.group ? null : group, ...name.aliases]) rest = withoutLast(rest, other?.toLowerCase())
  if (HAS_KIND.test(rest)) labels.push(...(rest.match(FIELD) ?? []).map(kindsAmongTags))
  const trusted = labels.join('|').toLowerCase()
  // A bracket that holds a video tag is all tags, from its opening on.
  const opened = /[[(][^[\]()]*$/.exec(between)?.[0].toLowerCase() ?? ''
  return { labels: trusted, tags: `${trusted}|${opened}${rest}` }
}

function bracketed(field: string): string {
  if (HAS_CJK.test(field) || /\b(?:subs?|dub|audio)\b/i.test(field)) return `[${field}]`
  return `[${outsideTitle(field, false)}]`
}

/** An episode's own title may stand between the tags, and may hold any word. */
function outsideTitle(field: string, isEpisode: boolean): string {
  const tags = findTags(field)
  if (tags.length === 0) return ''
  if (isOnlyTags(field, tags)) {
    const [{ word }] = tags as [Tag]
    const isTitle = isEpisode && PLAIN_KIND.test(word) && !/^(?:special|movie|recap|preview|promo)$/.test(word)
    return isTitle ? field.slice(tags[0]?.end) : field
  }
  const isTag = (tag: Tag): boolean => {
    const before = field.slice(0, tag.start)
    if (tag.isKind)
      return !isEpisode || / - $/.test(before) || (tag.isSure && /^[A-Z\d]{2,6}$/.test(field.slice(tag.start, tag.end)))
    return tag.isSure || isUsualTag(tag, field)
  }
  const [leading, trailing] = [leadingTags(field, tags), trailingTags(field, tags)]
  const isQuoted = ({ isKind, end }: Tag): boolean => isKind && /^ ["“「]/.test(field.slice(end))
  const head = field.slice(0, leading.findLast((tag) => (tag.isSure && isTag(tag)) || isQuoted(tag))?.end ?? 0)
  const first = trailing.find(isTag)
  // The sign or word in front tells "+ OVA" from an OVA.
  const joiner =
    /(?:[+&]|\b(?:with|incl|including|plus|and)\b)[ .\d]{0,4}$/i.exec(field.slice(0, first?.start))?.[0] ?? ''
  return `${head}|${first ? joiner + field.slice(first.start) : ''}`
}

/** Among the video tags, a note such as "OP karaoke" does not say what the release is. */
function kindsAmongTags(field: string): string {
  const tags = findTags(field)
  if (isOnlyTags(field, tags)) return field
  const last = tags.findLast(({ isKind }) => isKind)
  const counts =
    last && /^(?:sample|trailer|nc|oad|ova|sub)/.test(last.word) && trailingTags(field, tags).includes(last)
  return counts ? field.slice(Math.max(0, last.start - 2)) : ''
}

function withoutLast(text: string, word = ''): string {
  const at = word ? text.lastIndexOf(word) : -1
  return at < 0 ? text : `${text.slice(0, at)}|${text.slice(at + word.length)}`
}
