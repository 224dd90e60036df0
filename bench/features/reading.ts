import assert from 'node:assert/strict'
import { button } from '../../e2e/support/window'
import type { ArticleView } from '../../shared/model/article-view'
import {
  type AtCommand,
  type AtPage,
  allArticles,
  assertRows,
  type Feature,
  gridOf,
  many,
  printed,
  shown,
  timeUntil,
} from './feature'
import { STORY_END } from './inputs'

const FIRST_ROW = '[aria-label=Articles] [role=rowgroup] [role=row]:first-child'
const WORD = '2160p'

const withWord = ({ titles }: AtCommand): number => titles.filter((title) => title.includes(WORD)).length
const episodesIn = ({ titles }: AtCommand): number => new Set(titles.map((title) => title.split(/\.\d+p/)[0])).size
const allListed = ({ titles }: AtCommand): string => gridOf('Articles', titles.length)
const filterBox = ({ page }: AtPage) => page.locator('[aria-label="Filter articles"]')

async function someArticle({ profile }: AtCommand, ...flags: string[]): Promise<ArticleView | undefined> {
  return (await profile.json<ArticleView[]>('article', 'list', '--limit', '1', ...flags))[0]
}

export const READING: Feature[] = [
  {
    name: 'List the feeds',
    input: ({ feeds }) => many(feeds, 'feeds'),
    command: async (at) => assertRows(await printed(at, 'feed', 'list'), at.size.feeds),
  },
  {
    name: 'Status',
    input: allArticles,
    command: async (at) => assert.notEqual(await printed(at, 'status'), ''),
  },
  {
    name: 'List every article',
    input: allArticles,
    command: async (at) => assertRows(await printed(at, 'article', 'list'), at.titles.length),
  },
  {
    name: 'Filter the articles',
    input: allArticles,
    command: async (at) => assertRows(await printed(at, 'article', 'list', '--filter', WORD), withWord(at)),
    page: (at) => timeUntil(at, () => filterBox(at).fill(WORD), gridOf('Articles', withWord(at))),
  },
  {
    name: 'Sort by title',
    input: allArticles,
    async page(at) {
      const first = at.titles.toSorted()[0]?.split('.')[0]
      await timeUntil(at, () => button(at.page, 'Title').click(), FIRST_ROW, first)
      await button(at.page, 'Date').click()
      await shown(at.page, FIRST_ROW, at.titles[0])
    },
  },
  {
    name: 'Group by episode',
    input: allArticles,
    async page(at) {
      await timeUntil(at, () => button(at.page, 'Group').click(), gridOf('Articles', episodesIn(at)))
      await button(at.page, 'Group').click()
    },
  },
  {
    name: 'Mark All Read',
    input: allArticles,
    async command(at) {
      await printed(at, 'article', 'read', '--all')
      assert.equal(await someArticle(at, '--unread'), undefined)
    },
    async page(at) {
      await at.page.getByLabel('Unread only').check()
      await timeUntil(at, () => button(at.page, 'Mark all read').click(), 'main', 'Nothing unread')
    },
  },
  {
    name: 'Undo it',
    input: allArticles,
    async command(at) {
      await printed(at, 'undo')
      assert.ok(await someArticle(at, '--unread'))
    },
    async page(at) {
      await timeUntil(at, () => at.page.keyboard.press('Control+z'), allListed(at))
      await at.page.getByLabel('Unread only').uncheck()
    },
  },
  {
    name: 'Why?',
    input: ({ rules }) => many(rules, 'rules'),
    command: async (at) => assert.match(await printed(at, 'article', 'why', `${(await someArticle(at))?.id}`), /Smart/),
    async page(at) {
      await at.page.locator(FIRST_ROW).click()
      await timeUntil(at, () => at.page.keyboard.press('w'), 'dialog', 'for something else')
    },
  },
  {
    name: 'Full text',
    input: ({ paragraphs }) => many(paragraphs, 'paragraphs'),
    async command(at) {
      assert.ok(
        (await printed(at, 'article', 'show', `${(await someArticle(at))?.id}`, '--full-text')).includes(STORY_END),
      )
    },
    async page(at) {
      await at.page.locator(FIRST_ROW).click()
      await timeUntil(at, () => at.page.keyboard.press('f'), 'article', STORY_END)
    },
  },
  {
    name: 'Search',
    input: ({ indexers, results }) => many(indexers * results, 'results'),
    command: async (at) => assertRows(await printed(at, 'search', 'team'), at.size.indexers * at.size.results),
    async page(at) {
      await filterBox(at).fill('team')
      await timeUntil(at, () => at.page.keyboard.press('Enter'), gridOf('Articles', at.size.indexers * at.size.results))
      await button(at.page, 'Back to the articles').click()
    },
  },
]
