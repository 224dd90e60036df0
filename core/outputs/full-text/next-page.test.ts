import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { fullTextSettingsSchema } from '../../../shared/model/full-text'
import { readPage } from './read-page'
import { routeOf } from './route'

const prose = (word) =>
  `The ${word} part tells how the keepers, one by one, raised the weir before the spring flood came down.`
const page = (word, links = '', head = '') =>
  `<!doctype html><title>Weirs</title>${head}<article class="post has-comments"><h1>Weirs</h1><p>${prose(word)}</p>${links}</article>`
const a = (link, text, more = '') => `<a href="${link}" ${more}>${text}</a>`
const relNext = (link) => `<link rel="next" href="${link}">`

function nextOf(path, links, head = '', settings = {}) {
  const fetched = { url: `http://site.test${path}`, bytes: Buffer.from(page('first', links, head)) }
  const [next] = readPage(fetched, routeOf(fullTextSettingsSchema.parse(settings))).nextPage
  return next?.replace('http://site.test', '') ?? null
}

test.each([
  ['/weirs', `Pages: 1 ${a('/weirs/2', '2', 'rel="next"')} ${a('/weirs/3', '3')}`, '', '/weirs/2'],
  ['/weirs', `<nav>${a('?page=3', '3')} ${a('?page=2', 'Page 2')}</nav>`, '', '/weirs?page=2'],
  ['/weirs', `${a('?page=0', '1')} ${a('?page=1', '2')}`, '', '/weirs?page=1'],
  ['/weirs/index.html', `<p>Pages: 1 ${a('flood.html', '2')} ${a('after.html', '3')}</p>`, '', '/weirs/flood.html'],
  ['/weirs', a('?part=2', '2'), relNext('?part=2'), '/weirs?part=2'],
  ['/weirs.html', a('weirs-2.html', '2'), '', '/weirs-2.html'],
  ['/posts/12', a('/posts/12/2', '›', 'rel="nofollow next"'), relNext('/posts/13'), '/posts/12/2'],
  ['/old-weirs/1', a('/old-weirs/2', 'Next'), '', '/old-weirs/2'],
  ['/weirs?utm_source=rss', '', relNext('/weirs/page/2/'), '/weirs/page/2/'],
  ['/weirs', a('/after', 'Next page: What came after'), '', '/after'],
  ['/weirs', a('/after', '<span>Next page</span><b>What came after</b>'), '', '/after'],
  ['/weirs', a('/after', '次のページ：その後'), '', '/after'],
])('%s with %s %s goes on at %s', (path, links, head, next) => expect(nextOf(path, links, head)).toBe(next))

test.each([
  ['/weirs', a('/locks', 'Next: All about locks', 'rel="next"'), relNext('/locks')],
  ['/posts/12', a('/posts/13', 'Next', 'rel="next"'), ''],
  ['/posts/12', `${a('/posts/11', '11')} 12 ${a('/posts/13', '13', 'rel="next"')}`, ''],
  ['/posts/1', a('/posts/2', 'Next'), ''],
  ['/2031/05/01', a('/2031/05/02', 'Next'), ''],
  ['/index.php?p=12', '', relNext('/index.php?p=13')],
  ['/notes', '', relNext('/notes-2')],
  ['/weirs', a('/locks', 'Next page turners of the year'), ''],
  ['/weirs', a('/weirs/comment-page-2/', 'Next page'), ''],
  ['/weirs', a('?page=2#comments', '2'), ''],
  ['/weirs', `<div id="comments">${a('?page=2', 'Next page')}</div>`, relNext('?page=2')],
  ['/weirs', `<aside>${a('/popular?page=2', 'Next page')}</aside>${a('#note-2', '2')}`, ''],
])('%s with %s %s ends there', (path, links, head) => expect(nextOf(path, links, head)).toBeNull())

test('a text that the user gave may have a subtitle too', () => {
  expect(nextOf('/weirs', a('/after', 'Onward – the flood'), '', { nextPage: ['Onward'] })).toBe('/after')
})

test('the full text has every page, without the pagers, the next article or the comments', async () => {
  const core = await startCore()
  const paths = ['/weirs', '/weirs/2', '/weirs/3']
  for (const [at, path] of paths.entries()) {
    const numbers = paths.map((to, n) => (n === at ? n + 1 : a(to, n + 1, n === at + 1 ? 'rel="next"' : '')))
    core.site.serve(path, page(path, `<p>Pages: ${numbers.join(' ')}</p>`, relNext('/locks')))
  }
  const chatter = (more) => page('only', `<p>${prose('closing')}</p>${more}`)
  core.site.serve('/talk', chatter(a('?page=2', '2')))
  core.site.serve('/talk?page=2', chatter(`<p>${prose('commenting')}</p>`))
  await core.addFeed(['/weirs', '/talk'].map((link) => ({ title: link, link })))
  const fetched = async (filter) => {
    const [{ id }] = await core.call('articles.list', { query: { filter } })
    return core.call('fullText.fetch', { id })
  }
  expect(await fetched('weirs')).toMatchObject({ text: paths.map(prose).join('\n\n'), pages: 3, problem: null })
  expect(await fetched('talk')).toMatchObject({ pages: 1 })
})
