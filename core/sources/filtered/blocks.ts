import type { Item } from '../../../shared/model/article'
import { type Condition, type DateKeyword, isDateKeyword, TEXT_FIELDS } from '../../../shared/model/filtered-feed'
import { compileDelimited } from '../../../shared/regex/pcre'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { matchingTexts } from '../../platform/workers/matching-texts'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { readDuration, readMoment } from './moments'

type Field = (typeof TEXT_FIELDS)[number]

const TEXTS_OF: Record<Field, (item: Item) => string[]> = {
  title: ({ title }) => [title],
  description: ({ body }) => [(body.summary ?? body.html).replaceAll('\0', '')],
  category: ({ categories }) => categories,
}

/** The earliest or latest date that the condition lets through. */
function boundOf(keyword: DateKeyword, value: string, now: number): number {
  return keyword === 'before' || keyword === 'after' ? readMoment(value, now) : now - readDuration(value)
}

/** Throws if the condition does not read. */
export function checkCondition({ keyword, value }: Condition): void {
  try {
    if (isDateKeyword(keyword)) boundOf(keyword, value, Date.now())
    else compileDelimited(value)
  } catch (error) {
    throw new InputError(`${keyword} does not read: ${messageOf(error)}`)
  }
}

/** For each expression on the field, the items that it matches. */
async function search(
  workers: WorkerPool,
  field: Field,
  conditions: Condition[],
  items: Item[],
): Promise<[Condition, Set<Item>][]> {
  if (conditions.length === 0) return []
  const texts = items.flatMap((item) => TEXTS_OF[field](item).map((text) => ({ text, item })))
  const patterns = conditions.map(({ value }) => compileDelimited(value))
  const answers = await matchingTexts(
    workers,
    patterns,
    texts.map(({ text }) => text),
  )
  return conditions.map((condition, index) => {
    const hits = answers[index]
    if (!hits) throw new WeirError(`${condition.keyword} ${condition.value} ran too long and was stopped`)
    return [condition, new Set(hits.flatMap((at) => texts[at]?.item ?? []))]
  })
}

function testOf(block: Condition[], hits: Map<Condition, Set<Item>>, now: number): (item: Item) => boolean {
  // If a block repeats a date keyword, the last one counts.
  const bounds = new Map(
    block.flatMap(({ keyword, value }) =>
      isDateKeyword(keyword) ? [[keyword, boundOf(keyword, value, now)] as const] : [],
    ),
  )
  const latest = Math.min(
    bounds.get('before') ?? Number.POSITIVE_INFINITY,
    bounds.get('olderThan') ?? Number.POSITIVE_INFINITY,
  )
  const earliest = Math.max(
    bounds.get('after') ?? Number.NEGATIVE_INFINITY,
    bounds.get('newerThan') ?? Number.NEGATIVE_INFINITY,
  )
  const hitsOf = (keyword: string): Set<Item>[] =>
    block.flatMap((condition) => (condition.keyword === keyword && hits.get(condition)) || [])
  const tests = TEXT_FIELDS.map((field) => ({
    any: hitsOf(`${field}Match`),
    none: hitsOf(`${field}MatchNot`),
    all: hitsOf(`${field}MatchMust`),
  }))

  return (item) => {
    const has = (matched: Set<Item>): boolean => matched.has(item)
    // An undated item counts as very old.
    const date = item.published ?? 0
    return (
      date >= earliest &&
      date <= latest &&
      tests.every(({ any, none, all }) => (any.length === 0 || any.some(has)) && !none.some(has) && all.every(has))
    )
  }
}

/** The items that at least one block keeps. */
export async function keptBy(workers: WorkerPool, blocks: Condition[][], items: Item[]): Promise<Item[]> {
  const conditions = blocks.flat()
  const found = await Promise.all(
    TEXT_FIELDS.map((field) =>
      search(
        workers,
        field,
        conditions.filter(({ keyword }) => keyword.startsWith(field)),
        items,
      ),
    ),
  )
  const hits = new Map(found.flat())
  const tests = blocks.map((block) => testOf(block, hits, Date.now()))
  return items.filter((item) => tests.some((test) => test(item)))
}
