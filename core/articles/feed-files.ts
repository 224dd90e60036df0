import { statSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { type Article, type Body, bodySchema } from '../../shared/model/article'
import { remember } from '../../shared/util/collections'
import { Journal } from '../platform/storage/journal'
import { JsonFile, type Storage } from '../platform/storage/json-file'
import { type ArticleColumns, articleColumnsSchema, COLUMN_MIGRATIONS, fromColumns, toColumns } from './columns'
import { type Alterations, applyChange, changeBetween, feedChangeSchema, type WholeContent } from './feed-change'

/** Past either of these the journal is folded into the other two files, so that loading a feed stays quick. */
const MAX_CHANGES = 64
const MAX_JOURNAL_LENGTH = 200_000

const textsSchema = z.object({ bodies: z.record(z.string(), bodySchema) })
export type Bodies = Record<string, Body>

export function pathsOf({ configDir }: Storage, feedId: string): Record<'columns' | 'journal' | 'texts', string> {
  const columns = join(configDir, 'rss', 'articles', `${feedId}.json`)
  return { columns, journal: `${columns}l`, texts: join(configDir, 'rss', 'texts', `${feedId}.json`) }
}

/**
 * One feed's articles on disk: their columns, their texts, and a journal of what has changed since those two were
 * written. A refresh or a read mark costs only a line of the journal. Making one loads the columns and the journal.
 */
export class FeedFiles {
  /** As it is on disk. */
  saved: WholeContent
  readonly #columns: JsonFile<ArticleColumns>
  readonly #texts: JsonFile<{ bodies: Bodies }>
  readonly #journal: Journal
  readonly #journalPath: string
  readonly #onDamage: () => void
  /** The texts that are newer than their file. */
  readonly #newBodies = new Map<string, Body>()
  #unsaved: Alterations = { fields: new Map(), bodies: new Map() }
  #revision: number
  #changes = 0
  /** False while the journal does not lead up to `saved`, so that nothing may be added to it. */
  #canAppend: boolean

  /** `onDamage` runs when what was read may be out of date. */
  constructor(storage: Storage, feedId: string, onDamage: () => void) {
    const paths = pathsOf(storage, feedId)
    this.#columns = new JsonFile(storage, paths.columns, {
      schema: articleColumnsSchema,
      migrations: COLUMN_MIGRATIONS,
      compact: true,
    })
    this.#texts = new JsonFile(storage, paths.texts, { schema: textsSchema, compact: true })
    this.#journal = new Journal(storage, paths.journal)
    this.#journalPath = paths.journal
    this.#onDamage = onDamage

    const packed = this.#columns.load(onDamage)
    const { articles, dropped, removed = [], mostListed } = packed ? fromColumns(packed) : { articles: [], dropped: [] }
    this.saved = { articles, dropped, removed, mostListed: mostListed ?? articles.length + dropped.length }
    this.#revision = packed?.revision ?? 0
    this.#canAppend = this.#revision > 0
    this.#journal.load((lines) => lines.filter((line) => !this.#replay(line)))
  }

  /** A text that the file of texts lacks, or has in an older form. */
  newBodyOf(id: string): Body | undefined {
    return this.#newBodies.get(id)
  }

  loadTexts(): Bodies {
    const texts = this.#texts.load(this.#onDamage)
    // The file is gone. Unchanged items are passed over, so only reading the feed in full brings their texts back.
    if (!texts && this.saved.articles.some(({ id }) => !this.#newBodies.has(id))) {
      this.#canAppend = false
      this.#onDamage()
    }
    return texts?.bodies ?? {}
  }

  /** Changes a field in memory. The next save has it. */
  setField<Key extends keyof Article>(article: Article, key: Key, value: Article[Key]): void {
    article[key] = value
    remember(this.#unsaved.fields, article, () => new Set()).add(key)
  }

  setBody(id: string, body: Body): void {
    this.#newBodies.set(id, body)
    this.#unsaved.bodies.set(id, body)
  }

  /** One at a time. `onTextsReplaced` runs as soon as what `loadTexts` gave earlier is out of date. */
  async save(content: WholeContent, onTextsReplaced: () => void): Promise<void> {
    const alterations = this.#unsaved
    this.#unsaved = { fields: new Map(), bodies: new Map() }
    const change = this.#canAppend && {
      revision: this.#revision + 1,
      ...changeBetween(this.saved, content, alterations),
    }
    // A save that fails leaves this false, and the next one then writes everything.
    this.#canAppend = false
    if (change && this.#hasRoomFor(change)) {
      await this.#journal.append(change)
      this.#revision++
      this.#changes++
    } else await this.#rewrite(content, onTextsReplaced)
    this.saved = content
    this.#canAppend = true
  }

  async remove(): Promise<void> {
    await Promise.all([this.#columns.remove(), this.#texts.remove(), this.#journal.remove()])
  }

  #hasRoomFor(change: object): boolean {
    const length = statSync(this.#journalPath, { throwIfNoEntry: false })?.size ?? 0
    return this.#changes < MAX_CHANGES && length + JSON.stringify(change).length <= MAX_JOURNAL_LENGTH
  }

  /** False for a line that does not read. */
  #replay(line: unknown): boolean {
    const change = feedChangeSchema.safeParse(line).data
    if (change?.revision === this.#revision + 1) {
      this.saved = applyChange(this.saved, change)
      for (const [id, body] of Object.entries(change.bodies ?? {})) this.#newBodies.set(id, body)
      this.#revision++
      this.#changes++
    } else {
      // An older line was left by a crash while the journal was being folded in. Anything else means that some are lost.
      if (!change || change.revision > this.#revision) this.#onDamage()
      this.#canAppend = false
    }
    return change !== undefined
  }

  /** The texts go first and the journal last, so that a crash at any point leaves a state that was once saved. */
  async #rewrite(content: WholeContent, onTextsReplaced: () => void): Promise<void> {
    // From the clock, so that no line of a journal which outlived its columns can pass for the next.
    const revision = Math.max(this.#revision + 1, Date.now())
    const newBodies = new Map(this.#newBodies)
    if (newBodies.size > 0) {
      const older = this.saved.articles.length > 0 ? this.loadTexts() : {}
      // An object without a prototype is a plain hash table, which spares V8 a hidden class for each key.
      const bodies: Bodies = Object.create(null)
      for (const article of content.articles) {
        const body = newBodies.get(article.id) ?? older[article.id]
        if (body) bodies[article.id] = body
        // Its text was lost to damage, so its item has to be parsed again.
        else article.markup = undefined
      }
      await this.#texts.save({ bodies })
      onTextsReplaced()
      for (const [id, body] of newBodies) if (this.#newBodies.get(id) === body) this.#newBodies.delete(id)
    }
    await this.#columns.save({ ...toColumns(content), revision })
    await this.#journal.remove()
    this.#revision = revision
    this.#changes = 0
  }
}
