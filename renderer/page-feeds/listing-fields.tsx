import type { ReactNode } from 'react'
import { ITEM_SELECTORS, isPattern, type Listing, type Proposal } from '../../shared/model/page-feed'
import { plural } from '../../shared/util/units'
import { Folded, LinesField, SelectField, TextField } from '../ui/fields'

const SELECTOR_LABELS = {
  link: 'Link',
  title: 'Title',
  torrent: 'Torrent',
  date: 'Date',
  size: 'Size',
  seeders: 'Seeders',
}
const SELECTOR_PAIRS = [0, 2, 4].map((start) => ITEM_SELECTORS.slice(start, start + 2))

export function describeProposal({ items, torrents, firstTitle }: Proposal): string {
  return `${torrents > 0 ? plural(torrents, 'torrent') : plural(items, 'link')}, starting with “${firstTitle}”`
}

interface Props {
  listing: Listing
  proposals: Proposal[]
  onChange(listing: Listing): void
}

export function ListingFields({ listing, proposals, onChange }: Props): ReactNode {
  const bind = <Key extends keyof Listing>(key: Key): { value: Listing[Key]; onChange(next: Listing[Key]): void } => ({
    value: listing[key],
    onChange: (next) => onChange({ ...listing, [key]: next }),
  })
  const [best] = proposals
  const chosen = listing.index || best?.index || ''
  const options = proposals.map((proposal): [string, string] => [proposal.index, describeProposal(proposal)])
  if (!options.some(([index]) => index === chosen)) options.push([chosen, 'Your own pattern'])

  return (
    <>
      <TextField label="Page" data-first placeholder="https://example.org/latest" {...bind('url')} />
      {best && <SelectField label="Found on the page" options={options} {...bind('index')} value={chosen} />}
      <TextField
        label="Each item"
        spellCheck={false}
        placeholder={best?.index ?? '<li><a href="{link}">{title}</a>'}
        hint="A CSS selector, XPath, or a pattern with {link}, {title}, {any} and {pubdate}"
        {...bind('index')}
      />
      <TextField
        label="Only within"
        spellCheck={false}
        placeholder="The whole page"
        hint="A selector, or a pattern with {filter}"
        {...bind('indexFilter')}
      />
      {!isPattern(listing.index) && (
        <Folded summary="Parts of an item" startsOpen={ITEM_SELECTORS.some((field) => listing[field])}>
          {SELECTOR_PAIRS.map((pair) => (
            <div key={pair[0]} className="pair">
              {pair.map((field) => (
                <TextField
                  key={field}
                  label={SELECTOR_LABELS[field]}
                  spellCheck={false}
                  placeholder="Worked out"
                  {...bind(field)}
                />
              ))}
            </div>
          ))}
        </Folded>
      )}
      <Folded summary="Text and dates" startsOpen={Boolean(listing.content) || listing.datePatterns.length > 0}>
        <TextField
          label="Text on each linked page"
          spellCheck={false}
          placeholder="Linked pages are not fetched"
          hint="A selector, or a pattern with {description}"
          {...bind('content')}
        />
        <TextField
          label="Text only within"
          spellCheck={false}
          placeholder="The whole page"
          {...bind('contentFilter')}
        />
        <LinesField
          label="Date patterns"
          placeholder="{day}.{month}.{year} {hour}:{minute}"
          hint="One a line. Without any, the usual forms and ages such as “2 hours ago” are read"
          {...bind('datePatterns')}
        />
      </Folded>
    </>
  )
}
