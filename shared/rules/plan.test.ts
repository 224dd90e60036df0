import { describe, expect, test } from 'vitest'
import { because, reasonSchema } from '../model/reason'
import { ruleSchema } from '../model/rule'
import { holdingOf } from '../model/take'
import { remember } from '../util/collections'
import { DAY, HOUR, MIB } from '../util/units'
import { compileRule } from './compile'
import { episodeFor, failedConditions } from './conditions'
import { countsFor } from './episode-memory'
import { plan } from './plan'
import { describeReason } from './reason-words'
import { KnownShows } from './shows/known-shows'
import { ShowFacts } from './shows/show-facts'
import { parseUnwanted } from './words'

const NOW = new Date(2030, 2, 4, 12).getTime()
const HASH = 'a'.repeat(40)
const [E1, E1_HD, E2] = ['Reef.S01E01.720p', 'Reef.S01E01.1080p', 'Reef.S01E02.720p']
const DOWN = because('error', { message: 'the server answered 503' })
const SMART = { smartFilter: true }
const PREFERS = { preferences: ['1080p'], waitHours: 2 }

const ruleOf = (fields, index = 0) => compileRule(ruleSchema.parse({ id: `r${index}`, name: `R${index}`, ...fields }))

/** An article from its title, or from the fields in which it differs from the usual one. */
function articleOf(given) {
  const { title = E1, id = title, torrent, ...rest } = typeof given === 'string' ? { title: given } : given
  const usual = { url: `https://site.test/${id}.torrent`, infoHash: null }
  const head = { guid: id, title, link: null, published: null, size: null, seeders: null, categories: [] }
  return { ...head, id, date: NOW, read: false, torrent: torrent === null ? null : { ...usual, ...torrent }, ...rest }
}

/** An earlier take by the first rule. */
function takeOf({ of = E1, ...fields }, compiled) {
  const article = articleOf(of)
  const times = { createdAt: NOW - HOUR, updatedAt: NOW - HOUR, dueAt: null, finishedAt: null }
  const subject = { article, articleId: article.id, infoHash: article.torrent?.infoHash ?? null }
  return { ...times, ...subject, ruleId: 'r0', episode: episodeFor(compiled, article), reason: null, ...fields }
}

function decide({ rules = [{}], articles = [E1], takes = [], byHand = false }) {
  const compiled = rules.map(ruleOf)
  const all = takes.map((take) => takeOf(take, compiled[0]))
  const [known, facts] = [new KnownShows([]), new Map()]
  const past = {
    holdingOf: (take) => holdingOf(take, take),
    wouldMatch: () => true,
    inLibrary: () => [],
    canTick: () => true,
    budgetsOf: () => [],
    factsOf: (name) =>
      remember(
        facts,
        name,
        () =>
          new ShowFacts(
            known.of(name),
            all.filter(({ episode }) => episode?.show === name),
            [],
          ),
      ),
    takesOf: ({ id, torrent }) =>
      all.filter((take) => take.articleId === id || (take.infoHash && take.infoHash === torrent?.infoHash)),
    lastMatchOf: (rule) => all.findLast((take) => take.ruleId === rule.id && countsFor(rule, take)),
    takesBy: (id) => all.filter(({ ruleId }) => ruleId === id),
    deliveryOf: ({ delivery = 'unfinished' }) => delivery,
  }
  const candidates = articles.map((article) => ({ article: articleOf(article), rules: compiled }))
  return plan(candidates, past, { now: NOW, byHand, skipsRead: byHand }).flat()
}

/** Each row is a name, a scene, and the outcome and code of every decision, by article and then by rule. */
function table(rows) {
  test.each(rows)('%s', (_name, scene, expected) => {
    const decisions = decide(scene)
    expect(decisions.map(({ outcome, reason }) => `${outcome} ${reason.code}`)).toEqual(expected)
    for (const { reason } of decisions) expect(reasonSchema.parse(JSON.parse(JSON.stringify(reason)))).toEqual(reason)
  })
}

describe('a new article', () => {
  const twins = ['a', 'b'].map((id) => ({ id, torrent: { infoHash: HASH } }))
  const bareLink = { torrent: null, link: 'https://site.test/1', linkMayBeTorrent: true }
  const seeded = (seeders) => ({ rules: [{ minSeeders: 5 }], articles: [{ seeders }] })
  table([
    ['is added', {}, ['add will-add']],
    ['with only a link has it tried', { articles: [bareLink] }, ['add will-try-link']],
    ['without a torrent is skipped', { articles: [{ torrent: null }] }, ['skip no-torrent']],
    ['is only told of by a rule that notifies', { rules: [{ notifyOnly: true }] }, ['notify will-notify']],
    ['stands by for its twin', { articles: twins }, ['add will-add', 'standby same-torrent']],
    ['that is read is added by a refresh', { articles: [{ read: true }] }, ['add will-add']],
    ['that is read is skipped by hand', { articles: [{ read: true }], byHand: true }, ['skip already-read']],
    ['with too few seeders stands by', seeded(4), ['standby few-seeders']],
    ['with just enough seeders is added', seeded(5), ['add will-add']],
    ['with unknown seeders is added', seeded(null), ['add will-add']],
  ])
})

describe('an article with a take', () => {
  const failed = (dueAt) => [{ status: 'failed', reason: DOWN, dueAt }]
  const handled = { status: 'handled', reason: because('handled-elsewhere', { program: 'qBittorrent' }) }
  const magnet = { id: 'magnet', torrent: { url: `magnet:?xt=urn:btih:${HASH}`, infoHash: HASH } }
  const afterMagnet = (unverified) => ({
    articles: [{ torrent: { infoHash: HASH } }],
    takes: [{ status: 'added', of: magnet, unverified }],
  })
  table([
    ['added', { takes: [{ status: 'added' }] }, ['done already-added']],
    ['that was a duplicate', { takes: [{ status: 'duplicate' }] }, ['done already-added']],
    ['under way', { takes: [{ status: 'intended' }] }, ['done being-added']],
    ['handled by another client', { takes: [handled] }, ['done handled-elsewhere']],
    ['notified', { rules: [{ notifyOnly: true }], takes: [{ status: 'notified' }] }, ['done already-notified']],
    ['refused', { takes: [{ status: 'refused' }] }, ['skip refused-before']],
    ['refused by another rule', { takes: [{ status: 'refused', ruleId: 'other' }] }, ['add will-add']],
    ['failed and not due', { takes: failed(NOW + 1) }, ['wait failed-before']],
    ['failed and due', { takes: failed(NOW) }, ['add will-retry']],
    ['given up', { takes: failed(null) }, ['wait failed-before']],
    ['given up, by hand', { takes: failed(null), byHand: true }, ['add will-retry']],
    ['of a magnet without files', afterMagnet(true), ['add will-complete-magnet']],
    ['of a magnet with files', afterMagnet(false), ['done already-added']],
  ])
})

describe('each episode once', () => {
  const after = (take, title = E1_HD, rule = {}) => ({
    rules: [{ ...SMART, ...rule }],
    articles: [title],
    takes: [take],
  })
  const [added, proper] = [{ status: 'added' }, 'Reef.S01E01.PROPER.720p']
  table([
    ['in one plan', { rules: [SMART], articles: [E1, `${E1}-B`] }, ['add will-add', 'standby episode-under-way']],
    ['in the usual resolution', { rules: [SMART], articles: [E1, E1_HD] }, ['standby other-preferred', 'add will-add']],
    ['after an add', after(added), ['skip episode-taken']],
    ['after a magnet that may be refused', after({ ...added, unverified: true }), ['standby episode-taken']],
    ['during an attempt', after({ status: 'intended' }), ['standby episode-under-way']],
    ['after a refusal', after({ status: 'refused' }), ['add will-add']],
    ['the next episode', after(added, E2), ['add will-add']],
    ['a fix that is not wanted', after(added, proper), ['skip episode-taken']],
    ['a fix that is wanted', after(added, proper, { takeFixes: true }), ['add will-add']],
  ])
})

describe('a pause after a match', () => {
  const rules = [{ pauseDays: 2 }]
  const later = (days) => ({ rules, articles: [{ title: E2, date: NOW + days * DAY }], takes: [{ status: 'added' }] })
  table([
    ['skips what comes during it', later(1), ['skip rule-paused']],
    ['ends', later(2), ['add will-add']],
    ['holds while the match may fail', { rules, articles: [E1, E2] }, ['add will-add', 'standby rule-paused']],
  ])
})

describe('preferences', () => {
  const rules = [PREFERS]
  const articles = [E1, E1_HD]
  table([
    ['wait for a better release', { rules }, ['wait awaiting-better']],
    ['settle after the wait', { rules, takes: [{ status: 'waiting', createdAt: NOW - 2 * HOUR }] }, ['add will-add']],
    ['take the best at once', { rules, articles }, ['standby other-preferred', 'add will-add']],
    [
      'pass over a best that was refused',
      { rules, articles, takes: [{ status: 'refused', of: E1_HD }] },
      ['wait awaiting-better', 'skip refused-before'],
    ],
  ])

  test('count the wait from the first release seen', () => {
    expect(decide({ rules, takes: [{ status: 'waiting' }] })).toMatchObject([{ dueAt: NOW + HOUR }])
  })
})

describe('several rules', () => {
  table([
    ['the first takes it', { rules: [{}, {}] }, ['add will-add', 'earlier-rule earlier-rule']],
    ['one that waits keeps it', { rules: [PREFERS, {}] }, ['wait awaiting-better', 'earlier-rule earlier-rule']],
    [
      'one that stands by lets the next have it',
      { rules: [{ minSeeders: 5 }, {}], articles: [{ seeders: 0 }] },
      ['standby few-seeders', 'add will-add'],
    ],
  ])
})

test.each([
  [{ takes: [{ status: 'added', delivery: 'finished' }] }, /^Already downloaded today at /],
  [{ takes: [{ status: 'failed', reason: DOWN }] }, /^Failed: the server answered 503$/],
  [{ rules: [SMART], articles: [E1_HD], takes: [{ status: 'added' }] }, /^Skipped: episode 1x01 is already taken$/],
  [{ rules: [{ minSeeders: 5 }], articles: [{ seeders: 4 }] }, /^Waiting for 5 seeders: it has 4$/],
  [{ rules: [PREFERS] }, /^Waiting for a better release \(“1080p”\)$/],
  [{ rules: [{}, {}] }, /^Skipped: the earlier rule “R0” takes it$/],
])('the params of decision %# give its words', (scene, words) => {
  expect(describeReason(decide(scene).at(-1).reason)).toMatch(words)
})

test.each([
  ['excluded-everywhere', {}, 'Reef.S01E01.CAM'],
  ['other-episode', { episodeFilter: '2x1-;' }, E1],
  ['season-pack', { episodeFilter: '1x1-;' }, 'Reef.S01.720p'],
  ['dated-episode', { episodeFilter: '1x1-;' }, 'Reef.2030.03.04.720p'],
  ['no-episode', { episodeFilter: '1x1-;' }, 'Reef'],
  ['too-old', { maxAgeDays: 1 }, { date: NOW - 2 * DAY }],
  ['too-small', { minSize: 2 * MIB }, { size: MIB }],
  ['too-large', { maxSize: MIB }, { size: 2 * MIB }],
  ['other-category', { feedCategories: 'tv' }, { categories: ['Films'] }],
  ['other-description', { descriptionWords: 'coral' }, E1],
])('the conditions keep an article from the planner as %s', (code, rule, article) => {
  const given = { now: NOW, exclusions: parseUnwanted('cam'), descriptionOf: () => 'kelp' }
  expect(failedConditions(ruleOf(rule), articleOf(article), given)).toMatchObject([{ code }])
})
