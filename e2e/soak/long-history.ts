import { appendFile, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { newId } from '../../core/platform/ids'
import { takeSchema } from '../../shared/model/take'

function unlistedTake(): string {
  const id = newId(6)
  const unknown = { link: null, published: null, torrent: null, size: null, seeders: null }
  const take = takeSchema.parse({
    id,
    status: 'handled',
    createdAt: 1,
    updatedAt: 1,
    articleId: null,
    article: { ...unknown, guid: id, title: `Earlier ${id}`, categories: [], date: 1 },
    feedName: null,
    ruleId: null,
    ruleName: null,
    episode: null,
    placement: { savePath: null, category: '', paused: false, client: null },
    infoHash: null,
  })
  return `${JSON.stringify(take)}\n`
}

/** Fills a closed Weir's journal, if it has one, up to so many lines with takes that History does not list. */
export async function lengthenHistory(configDir: string, lines: number): Promise<void> {
  const path = join(configDir, 'rss', 'history.jsonl')
  const text = await readFile(path, 'utf8').catch(() => '')
  if (!text.endsWith('\n')) return
  const records = text.split('\n').length - 2
  const more = Array.from({ length: lines - records }, unlistedTake).join('')
  for (const copy of [path, `${path}.bak`]) await appendFile(copy, more)
}
