import { isAbsolute } from 'node:path'
import { PLACEMENT_FIELDS, RULE_FIELDS } from '../../../shared/api/browser-access'
import { check } from '../../../shared/api/contract'
import { type RuleDraft, ruleDraftSchema } from '../../../shared/model/rule'
import { type Placement, placementSchema } from '../../../shared/model/take'
import { InputError } from '../../../shared/util/errors'
import { mapPath } from '../../downloads/clients/path-mapping'
import { place } from '../../takes/placement'
import { checkDescriptionWords } from './description-limits'
import { admitFields, pickChanged, showFields } from './fields'
import type { Guards, Needs } from './guard'
import { outside } from './places'

const BLANK_RULE = ruleDraftSchema.parse({})

/** Throws unless a browser may send a download there. */
async function checkPlacement(
  { services, places }: Needs,
  choices: Partial<Placement>,
  isTemplate = false,
): Promise<void> {
  const settings = services.settings.current
  const { client, category, savePath } = place(settings, choices)
  const checkFolder = (folder: string): Promise<unknown> =>
    isTemplate ? places.checkTemplate(folder) : places.check(folder)
  if (client === null) return void (await checkFolder(choices.savePath || (savePath ?? '')))

  // qBittorrent makes a folder of a category's name.
  const isKnown = settings.categories.some(({ name }) => name === category)
  if (!isKnown && /^[\\/~]|^[a-z]:|(^|[\\/])\.\.([\\/]|$)/i.test(category))
    throw new InputError('A category’s name cannot be a path')
  if (savePath === null || settings.categories.some(({ folder }) => folder === savePath)) return
  // Only the other client knows where a relative path starts.
  if (!isAbsolute(savePath) || savePath.split(/[\\/]/).includes('..')) throw outside(savePath)
  await checkFolder(mapPath(savePath, services.clientStore.all.find(({ name }) => name === client)?.pathMappings))
}

/** The rule that a browser's one stands for. Folders that it leaves as they are stay valid, wherever they lie. */
export async function admitRule(needs: Needs, sent: Partial<RuleDraft>, stored?: RuleDraft): Promise<RuleDraft> {
  const before = ruleDraftSchema.parse(stored ?? {})
  const shown = needs.masker.mask(showFields(RULE_FIELDS, before, BLANK_RULE))
  const rule = admitFields(RULE_FIELDS, check(ruleDraftSchema, { ...shown, ...sent }), before, shown)
  checkDescriptionWords(needs, rule, before)
  const { saveTo, category, client, library } = rule
  const choices = { savePath: saveTo, category, client: client ?? undefined }
  if (saveTo !== before.saveTo || client !== before.client) await checkPlacement(needs, choices, true)
  else if (category !== before.category) await checkPlacement(needs, { ...choices, savePath: null })
  if (library && library !== before.library) await needs.places.checkLibrary(library)
  return rule
}

/** The calls that choose where files go. */
export function savingGuards(needs: Needs): Guards {
  const { call, services, places } = needs
  const { rules, transferStore } = services
  const admit = (rule: Partial<RuleDraft>, id?: string): Promise<RuleDraft> =>
    admitRule(needs, rule, id === undefined ? undefined : rules.get(id))

  /** The folder and its client go together, as checked, or two edits at once could pair them otherwise. */
  async function admitChanges(id: string, changes: Partial<RuleDraft>): Promise<Partial<RuleDraft>> {
    const rule = await admit(changes, id)
    return pickChanged(
      rule,
      'saveTo' in changes || 'client' in changes ? { ...changes, saveTo: '', client: '' } : changes,
    )
  }

  async function checkEach(ids: string[], changes: Partial<RuleDraft>): Promise<Partial<RuleDraft>> {
    for (const id of ids) await admit(changes, id)
    return pickChanged(changes, BLANK_RULE)
  }

  return {
    'rules.add': async ({ rule }) => call('rules.add', { rule: await admit(rule) }),
    'rules.edit': async ({ id, changes }) => call('rules.edit', { id, changes: await admitChanges(id, changes) }),
    'rules.editMany': async ({ ids, changes }) =>
      call('rules.editMany', { ids, changes: await checkEach(ids, changes) }),
    'rules.countCaught': async ({ ids, changes }) =>
      call('rules.countCaught', { ids, changes: await checkEach(ids, changes) }),
    'rules.preview': async (input) => call('rules.preview', { ...input, rule: await admit(input.rule, input.id) }),
    'shows.follow': async (input) => call('shows.follow', { ...input, rule: await admit(input.rule, input.id) }),
    async 'library.example'({ rule, title }) {
      if (rule.library && !rules.all.some(({ library }) => library === rule.library))
        await places.checkLibrary(rule.library)
      return call('library.example', { rule, title })
    },

    async 'offers.accept'({ id, placement: sent }) {
      const blank = placementSchema.parse({ savePath: null, category: '', paused: false, client: null })
      const placement = admitFields(PLACEMENT_FIELDS, sent, blank, blank)
      await checkPlacement(needs, placement)
      return call('offers.accept', { id, placement })
    },
    async 'transfers.move'({ infoHash, folder }) {
      const { client } = transferStore.get(infoHash)
      if (client === null) return call('transfers.move', { infoHash, folder: await places.check(folder) })
      await checkPlacement(needs, { client, savePath: folder })
      return call('transfers.move', { infoHash, folder })
    },
  }
}
