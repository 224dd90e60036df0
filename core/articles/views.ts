import type { Body, Head, ItemView } from '../../shared/model/article'
import { parseRelease } from '../../shared/release/release'
import { isoOrNull } from '../../shared/util/units'
import { htmlToText } from '../platform/markup/html-text'

export function itemView({ guid, title, link, published, categories, torrent, duty }: Head, body: Body): ItemView {
  const text = htmlToText(body.html)
  return {
    guid,
    title,
    link,
    published: isoOrNull(published),
    text,
    categories,
    torrent,
    release: parseRelease(title),
    duty: duty ?? null,
  }
}
