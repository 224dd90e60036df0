import * as z from 'zod'
import {
  type RememberedEpisode,
  type RuleDraft,
  type RuleView,
  type RunSummary,
  ruleDraftSchema,
} from '../../model/rule'
import type { Caught, Preview } from '../../model/verdict'
import { patch, takes } from '../contract'
import { count, id, ids } from './inputs'

/** Rules and their previews. */
export const ruleCalls = {
  'rules.list': takes({}).gives<RuleView[]>().forBrowsers(),
  'rules.add': takes({ rule: ruleDraftSchema }).gives<RuleView>().forBrowsers(),
  'rules.edit': takes({ id, changes: patch<RuleDraft>() }).gives<RuleView>().forBrowsers(),
  /** Changes all of the rules, or none. */
  'rules.editMany': takes({ ids, changes: patch<RuleDraft>() }).gives<RuleView[]>().forBrowsers(),
  /** What these rules would catch of the stored articles after the changes. It changes nothing. */
  'rules.countCaught': takes({ ids, changes: patch<RuleDraft>().default({}) })
    .gives<Caught>()
    .forBrowsers(),
  'rules.remove': takes({ ids }).gives<void>().forBrowsers(),
  'rules.duplicate': takes({ id }).gives<RuleView>().forBrowsers(),
  /** Puts the rules together, in their present order, with `to` other rules before them. */
  'rules.move': takes({ ids, to: count }).gives<void>().forBrowsers(),
  /** Changes nothing. `quick` judges only the newest matches when there are very many. */
  'rules.preview': takes({
    id: id.optional(),
    rule: ruleDraftSchema,
    limit: count.optional(),
    quick: z.boolean().default(false),
    /** The article that the rule is being made from. It counts as unread, and wins over other releases. */
    chosenId: id.optional(),
  })
    .gives<Preview>()
    .forBrowsers(),
  /** With an id, adds only what that rule's preview shows. */
  'rules.run': takes({ id: id.optional(), chosenId: id.optional() }).gives<RunSummary>().forBrowsers(),
  /** Resolves once no take is under way. */
  'rules.settled': takes({}).gives<void>().forBrowsers(),
  'rules.episodes': takes({ id }).gives<RememberedEpisode[]>().forBrowsers(),
  'rules.forget': takes({ id, key: z.string() }).gives<void>().forBrowsers(),
}
