import type { Command } from 'commander'
import { check } from '../../shared/api/contract'
import { type RuleDraft, ruleDraftSchema } from '../../shared/model/rule'
import type { ShowSearch, ShowView } from '../../shared/model/show-view'
import { showKey } from '../../shared/release/show-key'
import { namePlace, readPlace } from '../../shared/rules/shows/place'
import { describeNumbering } from '../../shared/rules/shows/show-words'
import { InputError } from '../../shared/util/errors'
import { formatSize, plural } from '../../shared/util/units'
import { type FollowFlags, followChanges, readOffset, withFollowFlags } from '../follow-flags'
import { findExactArticle, findRule, pickOne } from '../lookup'
import { table, warn } from '../output'
import { type RuleFlags, ruleChanges, withRuleFlags } from '../rule-flags'
import { action, type Session } from '../session'
import { asCount, repeated } from '../values'

interface EditFlags extends RuleFlags, FollowFlags {
  alsoNamed?: string[]
  notNamed?: string[]
  offset?: string[]
  dropOffset?: number
}

/** By its id, by any of its names in any spelling, or by the name of the rule that follows it. */
async function findShow({ call }: Session, typed: string): Promise<ShowView> {
  const shows = await call('shows.list', { latest: 0 })
  const named = shows.filter(({ names }) => names.some((name) => showKey(name) === showKey(typed)))
  const byIdOrName = { id: ({ id }: ShowView) => id, name: ({ name }: ShowView) => name }
  const rule = named.length === 0 && (await call('rules.list', {})).find(({ name, follow }) => follow && name === typed)
  return named.length === 1 && named[0] ? named[0] : pickOne('show', rule ? rule.id : typed, shows, byIdOrName)
}

function questionsOf({ name, questions }: ShowView): string[] {
  return questions.map(({ question }) => `${question} Say: weir show answer "${name}" yes|no`)
}

async function printShow({ call, out }: Session, id: string): Promise<void> {
  await call('rules.settled', {})
  out.print(await call('shows.get', { id }), (show) => {
    const others = show.names.filter((name) => showKey(name) !== showKey(show.name))
    const episodes = table(
      ['EPISODE', 'STATE'],
      show.episodes.map((episode) => [namePlace(episode), episode.state]),
      '',
    )
    const facts = [others.length > 0 && `Also named ${others.join(', ')}`, ...show.numberings.map(describeNumbering)]
    return [[show.name, show.summary].filter(Boolean).join(': '), ...facts, show.status, ...questionsOf(show), episodes]
      .filter(Boolean)
      .join('\n')
  })
}

function withFlags(rule: RuleDraft, changes: Partial<RuleDraft>, flags: FollowFlags): RuleDraft {
  const follow = { ...rule.follow, ...followChanges(flags) }
  return check(ruleDraftSchema, { ...rule, ...changes, follow })
}

async function follow(session: Session, typed: string, flags: RuleFlags & FollowFlags): Promise<void> {
  const article = await findExactArticle(session, typed)
  const changes = await ruleChanges(session, flags)
  const reading = { feeds: changes.feeds ?? 'all', folders: changes.folders ?? [] }
  const draft = await session.call('shows.draft', {
    from: article ? { articleId: article.id } : { name: typed, reading },
  })
  const { id } = await session.call('shows.follow', { ...draft, rule: withFlags(draft.rule, changes, flags) })
  if (!(await session.call('settings.get', {})).autoDownload && !session.out.json)
    warn('Auto-download is off, so later episodes are not taken. Turn it on with: weir config set autoDownload true')
  await printShow(session, id)
}

async function list({ call, out }: Session): Promise<void> {
  out.print(await call('shows.list', {}), (shows) => {
    const rows = shows.map(({ id, name, summary, status }) => [id, name, summary, status])
    const listed = table(
      ['ID', 'NAME', 'TAKES', 'STATUS'],
      rows,
      'No shows yet. Follow one with: weir show follow NAME',
    )
    return [listed, ...shows.flatMap(questionsOf)].join('\n')
  })
}

async function view(session: Session, typed: string, episode?: string): Promise<void> {
  const { id } = await findShow(session, typed)
  if (episode === undefined) return printShow(session, id)
  session.out.print(
    await session.call('shows.episode', { id, place: readPlace(episode) }),
    ({ sentence, releases }) => {
      const rows = releases.map(({ articleId, title, size, seeders, reason }) => [
        articleId,
        title,
        size && formatSize(size),
        seeders,
        reason,
      ])
      return `${sentence}\n${table(['ID', 'TITLE', 'SIZE', 'SEEDERS', 'VERDICT'], rows, '')}`.trim()
    },
  )
}

async function edit(session: Session, typed: string, flags: EditFlags): Promise<void> {
  const { alsoNamed = [], notNamed = [], offset = [], dropOffset } = flags
  const show = await findShow(session, typed)
  const addNumberings = offset.map(readOffset)
  const ofRule = await ruleChanges(session, flags)
  if (Object.keys({ ...followChanges(flags), ...ofRule }).length > 0) {
    if (!show.isFollowed) throw new InputError(`${show.name} is not followed. Follow it, or edit its rule.`)
    const changes = withFlags(await findRule(session, show.ruleId), ofRule, flags)
    await session.call('rules.edit', { id: show.ruleId, changes })
  }
  const removeSeasons = dropOffset === undefined ? [] : [dropOffset]
  const { id } = await session.call('shows.edit', {
    id: show.id,
    addNames: alsoNamed,
    removeNames: notNamed,
    addNumberings,
    removeSeasons,
  })
  await printShow(session, id)
}

async function unfollow(session: Session, typed: string): Promise<void> {
  const show = await session.call('shows.get', { id: (await findShow(session, typed)).id })
  await session.call('shows.unfollow', { id: show.id })
  session.out.print(show, ({ name }) => `No longer following ${name}`)
}

function printSearch({ out }: Session, search: ShowSearch): void {
  for (const problem of search.problems) warn(problem)
  out.print(search, ({ searched, added }) => {
    const outcome = added > 0 ? `Added ${plural(added, 'torrent')}` : 'Found nothing to add'
    return searched > 0
      ? `${outcome}, after searching for ${plural(searched, 'show')}`
      : `${outcome} among the stored articles`
  })
}

async function search(session: Session, typed?: string): Promise<void> {
  const id = typed === undefined ? undefined : (await findShow(session, typed)).id
  session.out.progress('Searching…')
  printSearch(session, await session.call('shows.search', { id }))
}

async function replace(session: Session, typed: string, episode: string): Promise<void> {
  const [place, { id }] = [readPlace(episode), await findShow(session, typed)]
  const found = await session.call('shows.replace', { id, place })
  printSearch(session, found)
  if (found.added === 0 && !session.out.json)
    warn(`Another release is taken when one comes. To do without, say: weir show have "${typed}" ${episode}`)
}

const marking =
  (as: 'had' | 'skipped' | null) =>
  async (session: Session, typed: string, episode: string): Promise<void> => {
    const [place, { id }] = [readPlace(episode), await findShow(session, typed)]
    await session.call('shows.mark', { id, place, as })
    await printShow(session, id)
  }

async function answer(session: Session, typed: string, said: string): Promise<void> {
  if (!/^(y|yes|n|no)$/i.test(said)) throw new InputError('The answer is yes or no')
  const { id, name, questions } = await findShow(session, typed)
  if (!questions[0]) throw new InputError(`There is no question about ${name}`)
  await session.call('shows.answer', { id: questions[0].id, yes: /^y/i.test(said) })
  const all = await session.call('shows.list', { latest: 0 })
  await printShow(session, (all.find((show) => show.id === id || show.names.includes(name)) ?? { id }).id)
}

export function addShowCommands(program: Command): void {
  const show = program
    .command('show')
    .description('follow shows; SHOW is a name or an id, and EPISODE is 1x3 or a date')
  withRuleFlags(withFollowFlags(show.command('follow <article|name>')))
    .description('take this episode and each later one, once; an exact title names an article')
    .action(action(follow))
  show.command('list').description('list the followed shows, and those that smart rules take').action(action(list))
  show.command('view <show> [episode]').description('list its episodes, or one episode’s releases').action(action(view))
  withRuleFlags(withFollowFlags(show.command('edit <show>')))
    .description('change what is taken of it, or its names and numberings')
    .option('--also-named <name>', 'another name of it; another show’s merges the two (repeatable)', repeated)
    .option('--not-named <name>', 'a name that is another show’s (repeatable)', repeated)
    .option('--offset <season:n>', 'titles without a season count N higher in this season (repeatable)', repeated)
    .option('--drop-offset <season>', 'no other count stands for this season', asCount)
    .action(action(edit))
  show.command('unfollow <show>').description('remove its rule; its downloads stay').action(action(unfollow))
  show.command('search [show]').description('look for missing episodes now, and take them').action(action(search))
  show.command('replace <show> <episode>').description('try another release of it').action(action(replace))
  show
    .command('have <show> <episode>')
    .description('say that you have it')
    .action(action(marking('had')))
  show
    .command('skip <show> <episode>')
    .description('never take it')
    .action(action(marking('skipped')))
  show
    .command('unmark <show> <episode>')
    .description('take "have" or "skip" back')
    .action(action(marking(null)))
  show.command('answer <show> <yes|no>').description('answer the question that it has').action(action(answer))
}
