import { Parser } from 'htmlparser2'
import { WeirError } from '../../../shared/util/errors'
import { escapeMarkup } from '../../platform/markup/html-text'
import { MAX_NESTING } from '../../platform/markup/xml-repair'

export interface Subscription {
  name: string
  url: string
}

/** Every feed in an OPML document, whatever folders it is in. */
export function parseOpml(document: string): Subscription[] {
  if (!/<opml[\s>]/i.test(document)) throw new WeirError('this is not an OPML file')
  if (!/<\/opml\s*>/i.test(document)) throw new WeirError('the OPML file is cut off before its end')
  const subscriptions: Subscription[] = []
  let depth = 0
  const parser = new Parser(
    {
      onopentag(name, { xmlurl, url, type, text, title }) {
        if (++depth > MAX_NESTING) throw new WeirError(`elements are nested more than ${MAX_NESTING} deep`)
        const address = (xmlurl ?? (type === 'rss' ? url : ''))?.trim()
        if (name === 'outline' && address) subscriptions.push({ name: (text || title || '').trim(), url: address })
      },
      onclosetag: () => depth--,
    },
    // Read as HTML, which forgives bare ampersands and any letter case.
    { recognizeSelfClosing: true },
  )
  parser.end(document)
  return subscriptions
}

export function writeOpml(subscriptions: Subscription[]): string {
  const outlines = subscriptions.map(({ name, url }) => {
    const text = escapeMarkup(name)
    return `    <outline type="rss" text="${text}" title="${text}" xmlUrl="${escapeMarkup(url)}"/>\n`
  })
  return `<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
  <head><title>Weir feeds</title></head>
  <body>
${outlines.join('')}  </body>
</opml>
`
}
