import { check } from '../../../shared/api/contract'
import {
  type Episode,
  REMEMBERED_EPISODES,
  type Rule,
  type RuleDraft,
  type RuleView,
  ruleDraftSchema,
} from '../../../shared/model/rule'
import { episodeKey, nameEpisode } from '../../../shared/rules/episode'
import { rememberedBy } from '../../../shared/rules/episode-memory'
import { InputError } from '../../../shared/util/errors'
import { timeOf } from '../../takes/stored/brief'
import type { Services } from '../parts'
import type { Area } from './area'

function keyOf(episode: Episode): string {
  return [episodeKey(episode), episode.fix].filter(Boolean).join('/')
}

function labelOf(episode: Episode): string {
  const what = nameEpisode(episode, episode.year?.toString())
  return [episode.show || 'Any show', what, episode.fix].filter(Boolean).join(', ')
}

export function ruleHandlers({
  rules,
  feeds,
  history,
  previewer,
  runner,
  clientStore,
  showUpkeep,
  searcher,
  undo,
}: Services): Area<'rules'> {
  function view(rule: Rule): RuleView {
    const matches = history.matchesOf(rule)
    const [last] = history.takesFor(matches.slice(-1))
    const remembered = matches.reduce((sum, { episodes }) => sum + episodes, rule.importedEpisodes.length)
    return {
      id: rule.id,
      ...ruleDraftSchema.parse(rule),
      problem: rules.problemOf(rule),
      lastMatch: last ? { title: last.article.title, time: new Date(timeOf(last)).toISOString() } : null,
      remembered: Math.min(remembered, REMEMBERED_EPISODES),
    }
  }

  function checkReferences(draft: RuleDraft, before?: Rule): RuleDraft {
    if (draft.client !== before?.client) clientStore.checkChoice(draft.client)
    if (draft.feeds !== 'all' && !draft.feeds.every((id) => feeds.find(id)))
      throw new InputError('One of its feeds is no longer there')
    return draft
  }

  function checkChanges(rule: Rule, changes: Partial<RuleDraft>): RuleDraft {
    return checkReferences(check(ruleDraftSchema, { ...rule, ...changes }), rule)
  }

  async function edit(ids: string[], changes: Partial<RuleDraft>): Promise<RuleView[]> {
    if (changes.name !== undefined && new Set(ids).size > 1) throw new InputError('Several rules cannot have one name')
    await rules.editMany(ids, (rule) => checkChanges(rule, changes))
    runner.review()
    return rules.getMany(ids).map(view)
  }

  return {
    'rules.list': () => rules.all.map(view),
    'rules.add': async ({ rule }) => view((await rules.add([checkReferences(rule)]))[0] as Rule),
    'rules.edit': async ({ id, changes }) => (await edit([id], changes))[0] as RuleView,
    'rules.editMany': ({ ids, changes }) => edit(ids, changes),
    'rules.countCaught': ({ ids, changes }) =>
      previewer.countCaught(rules.getMany(ids).map((rule) => ({ ...rule, ...checkChanges(rule, changes) }))),
    'rules.remove': ({ ids }) => undo.removeRules(ids),
    async 'rules.duplicate'({ id }) {
      const original = rules.get(id)
      let name = `${original.name} copy`
      for (let number = 2; rules.all.some((rule) => rule.name === name); number++)
        name = `${original.name} copy ${number}`
      // Switched off, because a live twin would take every release that the original skips as a repeat.
      const copy = { ...ruleDraftSchema.parse(original), name, enabled: false, problem: original.problem }
      return view((await rules.add([copy], rules.all.indexOf(original) + 1))[0] as Rule)
    },
    'rules.move': ({ ids, to }) => rules.move(ids, to),
    'rules.preview': ({ rule, ...options }) => previewer.preview(rule, options),
    'rules.run': async ({ id, chosenId }) => {
      await searcher.keep(chosenId ? [chosenId] : [])
      return runner.runNow(id, chosenId)
    },
    'rules.settled': () => showUpkeep.idle().then(() => runner.settled()),
    'rules.episodes'({ id }) {
      const rule = rules.get(id)
      const memories = rememberedBy(rule, history.rememberedFor(rule))
      const labels = new Map(memories.map(({ episode }) => [keyOf(episode), labelOf(episode)]))
      return Array.from(labels, ([key, label]) => ({ key, label }))
    },
    async 'rules.forget'({ id, key }) {
      const rule = rules.get(id)
      const memories = rememberedBy(rule, history.rememberedFor(rule)).filter(({ episode }) => keyOf(episode) === key)
      if (memories.length === 0) throw new InputError(`“${rule.name}” does not remember ${key}`)
      for (const { take } of memories) if (take) await history.update(take, { episode: null })
      await rules.edit(id, { importedEpisodes: rule.importedEpisodes.filter((episode) => keyOf(episode) !== key) })
    },
  }
}
