import { pathToFileURL } from 'node:url'
import { BROWSER_IMPORTS, WHERE_TO_CHANGE } from '../../../shared/api/browser-access'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { isMagnet } from '../../../shared/util/magnet'
import { plural } from '../../../shared/util/units'
import type { Bundle } from '../../compat/bundle'
import { runImport } from '../../compat/importer'
import { exportOpml } from '../../compat/opml/import'
import { nameSome } from '../../compat/report-words'
import { traitsOf } from '../../sources/traits'
import { checkAddress } from './feed-limits'
import type { Guards, Needs } from './guard'
import { admitRule } from './saving-guards'

const isUpload = (source: string): boolean => source.startsWith('upload:')

/** Leaves out the feeds and rules that a browser could not have added by hand, and all settings. */
async function restrict(needs: Needs, { feeds = [], rules = [], notes = [] }: Bundle): Promise<Bundle> {
  const kept: Required<Pick<Bundle, 'feeds' | 'rules' | 'notes'>> = { feeds: [], rules: [], notes: [...notes] }
  for (const { url, name, folder } of feeds) {
    try {
      checkAddress(needs, url)
      kept.feeds.push({ url, name, folder })
    } catch (error) {
      kept.notes.push(`Feed ${name || url} was left out: ${messageOf(error)}`)
    }
  }
  for (const rule of rules)
    await admitRule(needs, rule).then(
      () => kept.rules.push(rule),
      (error) => kept.notes.push(`Rule ${rule.name} was left out: ${messageOf(error)}`),
    )
  return kept
}

/** The calls that read or write a file. A browser reads only what it has uploaded, and writes none. */
export function fileGuards(needs: Needs): Guards {
  const { call, services, masker, pathOfUpload } = needs

  async function withUpload<Result>(
    token: string,
    use: (path: string, name: string) => Promise<Result>,
  ): Promise<Result> {
    if (!isUpload(token)) throw new InputError('In a browser, choose a file to upload')
    const [path, name] = [pathOfUpload(token), token.slice(token.indexOf('/') + 1)]
    if (path === undefined) throw new InputError(`The upload of ${name} has expired. Choose the file again`)
    return use(path, name).catch((error) => {
      const message = messageOf(error).replaceAll(pathToFileURL(path).href, path).split(path).join(name)
      throw new (error instanceof InputError ? InputError : WeirError)(message)
    })
  }

  return {
    'offers.open'({ from }) {
      if ('articleId' in from) return call('offers.open', { from })
      const source = from.source.trim()
      if (isUpload(source)) return withUpload(source, (path) => call('offers.open', { from: { source: path } }))
      if (!isMagnet(source)) checkAddress(needs, source)
      return call('offers.open', { from: { source } })
    },

    'imports.run'({ kind, path: token, dryRun }) {
      if (!BROWSER_IMPORTS.includes(kind)) throw new InputError(`That kind of file is imported ${WHERE_TO_CHANGE}`)
      return withUpload(token, (path, name) =>
        runImport(services, kind, path, dryRun, { name, restrict: (bundle) => restrict(needs, bundle) }),
      )
    },

    'exports.run'({ kind, path }) {
      if (path !== undefined)
        throw new InputError('A browser downloads an export, and cannot save it on Weir’s machine')
      if (kind !== 'opml') return call('exports.run', { kind })
      const secret = new Set(
        services.feeds.all.filter((feed) => !traitsOf(feed).isMadeByWeir && masker.mask(feed.url) !== feed.url),
      )
      const { text, warning } = exportOpml(services.feeds.all.filter((feed) => !secret.has(feed)))
      const names = nameSome(Array.from(secret, ({ name }) => name))
      const leftOut = `The export leaves out ${plural(secret.size, 'feed')} with a passkey (${names}). Export them ${WHERE_TO_CHANGE}.`
      return { text, warning: [secret.size > 0 && leftOut, warning].filter(Boolean).join(' ') || null }
    },
  }
}
