import type { Body, Head, ItemView } from '../../shared/model/article'
import { parseRelease } from '../../shared/release/release'
import { isoOrNull } from '../../shared/util/units'
import { htmlToText } from '../platform/markup/html-text'

export function itemView(head: Head, body: Body): ItemView {
  const { guid, title, link, published, categories, torrent, size, seeders } = head
  return {
    guid,
    title,
    link,
    published: isoOrNull(published),
    text: htmlToText(body.html),
    categories,
    torrent: torrent && { ...torrent, size, seeders },
    size,
    seeders,
    freeleech: head.freeleech ?? null,
    private: head.isPrivate ?? null,
    release: parseRelease(title),
    duty: head.duty ?? null,
  }
}
