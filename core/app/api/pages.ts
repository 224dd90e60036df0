import type { Services } from '../parts'
import type { Area } from './area'

export function pageHandlers({ articles, fullTexts, collector }: Services): Area<'fullText' | 'collect' | 'pages'> {
  return {
    'fullText.get': ({ id }) => fullTexts.find(articles.get(id).id),
    'fullText.fetch': ({ id, again }) => fullTexts.fetch(articles.get(id), again),
    'collect.status': ({ feedId }) => collector.status(feedId),
    async 'pages.settled'() {
      await Promise.all([fullTexts.idle(), collector.idle()])
    },
  }
}
