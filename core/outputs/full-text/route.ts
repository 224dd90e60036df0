import type { FullTextSettings } from '../../../shared/model/full-text'
import type { Route } from './story-reader'

const READ_MORE = [
  'read more',
  'continue reading',
  'read the full article',
  'read full article',
  'read the full story',
  'weiterlesen',
  'lire la suite',
  'leer más',
  '記事全文を読む',
  '続きを読む',
  '阅读全文',
]
const NEXT_PAGE = [
  'next page',
  'next',
  'nächste seite',
  'page suivante',
  'página siguiente',
  '次のページ',
  '次のページへ',
  '次へ',
  '下一页',
  '下一頁',
]

/** The feed's own words for the links to follow, or else the usual ones. */
export function routeOf({ readMore, nextPage, maxPages }: FullTextSettings): Route {
  const [more, next] = [readMore, nextPage].map((texts) => texts.filter((text) => text.trim()))
  return {
    readMore: more?.length ? { is: more, contains: more } : { is: READ_MORE, isGuess: true },
    nextPage: next?.length ? { is: next, mayHaveSubtitle: true } : { is: NEXT_PAGE, isGuess: true },
    maxPages,
  }
}
