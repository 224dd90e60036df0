import { Parser } from 'htmlparser2'
import { foldersOf, MAX_FOLDER_DEPTH, namesOf, parentOf, pathOf } from '../../../shared/model/feed-folder'
import { groupBy } from '../../../shared/util/collections'
import { WeirError } from '../../../shared/util/errors'
import { escapeMarkup } from '../../platform/markup/html-text'
import { MAX_NESTING } from '../../platform/markup/xml-repair'

export interface Subscription {
  name: string
  url: string
  folder: string
}

/** Every feed in an OPML document, with the folder that it is in. Folders with nothing in them are added to `empty`. */
export function parseOpml(document: string, empty: string[] = []): Subscription[] {
  if (!/<opml[\s>]/i.test(document)) throw new WeirError('this is not an OPML file')
  if (!/<\/opml\s*>/i.test(document)) throw new WeirError('the OPML file is cut off before its end')
  const subscriptions: Subscription[] = []
  /** The name of each open element that is a folder, and blank for any other. */
  const open: string[] = []
  const openFolder = (): string => pathOf(open.filter(Boolean).slice(0, MAX_FOLDER_DEPTH))
  let isEmptyFolder = false
  const parser = new Parser(
    {
      onopentag(name, { xmlurl, url, type, text, title }) {
        if (open.length >= MAX_NESTING) throw new WeirError(`elements are nested more than ${MAX_NESTING} deep`)
        const address = (xmlurl ?? (type === 'rss' ? url : ''))?.trim()
        const label = name === 'outline' ? (text || title || '').trim() : ''
        if (name === 'outline' && address)
          subscriptions.push({
            name: label,
            url: address,
            folder: openFolder(),
          })
        open.push(address ? '' : label)
        isEmptyFolder = !address && label !== ''
      },
      onclosetag() {
        if (isEmptyFolder) empty.push(openFolder())
        isEmptyFolder = false
        open.pop()
      },
    },
    // Read as HTML, which forgives bare ampersands and any letter case.
    { recognizeSelfClosing: true },
  )
  parser.end(document)
  return subscriptions
}

export function writeOpml(subscriptions: Subscription[]): string {
  const byFolder = groupBy(subscriptions, ({ folder }) => folder)
  const byParent = groupBy(foldersOf(byFolder.keys()), parentOf)
  const named = (name: string): string => `text="${escapeMarkup(name)}" title="${escapeMarkup(name)}"`
  const outlinesIn = (folder: string, indent: string): string[] => [
    ...(byParent.get(folder) ?? []).flatMap((inner) => [
      `${indent}<outline ${named(namesOf(inner).at(-1) ?? '')}>\n`,
      ...outlinesIn(inner, `${indent}  `),
      `${indent}</outline>\n`,
    ]),
    ...(byFolder.get(folder) ?? []).map(
      ({ name, url }) => `${indent}<outline type="rss" ${named(name)} xmlUrl="${escapeMarkup(url)}"/>\n`,
    ),
  ]
  const outlines = outlinesIn('', '    ')
  return `<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
  <head><title>Weir feeds</title></head>
  <body>
${outlines.join('')}  </body>
</opml>
`
}
