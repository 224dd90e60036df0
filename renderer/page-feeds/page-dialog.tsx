import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { FeedDraft } from '../../shared/model/feed'
import type { Listing, PageSource } from '../../shared/model/page-feed'
import { until } from '../app/bridge'
import { useLive } from '../app/live'
import { AccessFields, fromAccessForm, toAccessForm } from '../feeds/access-fields'
import { BasicFields, isIntervalWrong } from '../feeds/basic-fields'
import { BudgetFields } from '../feeds/budget-fields'
import { DutyFields } from '../feeds/duty-fields'
import { saveFeed } from '../feeds/feed-actions'
import { CollectFields } from '../full-text/collect-fields'
import { FullTextFields } from '../full-text/full-text-fields'
import { FeedPipesFields } from '../pipes/feed-pipes'
import { SearchFields } from '../search/search-fields'
import { CertificateOffer, useCertificates } from '../settings/certificates'
import { Button } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { Check, Folded, NumberField, TextField } from '../ui/fields'
import { useSettled } from '../ui/use-settled'
import { useSignal } from '../ui/use-signal'
import { ListingFields } from './listing-fields'
import { PageItems } from './page-items'

interface Props {
  id?: string
  start: FeedDraft
  startSource: PageSource
}

export function PageFeedForm({ id, start, startSource }: Props): ReactNode {
  const [draft, setDraft] = useState(start)
  const [source, setSource] = useState(startSource)
  const [access, setAccess] = useState(() => toAccessForm(start.access))
  const { isBusy, error, submit } = useSubmission()
  const change = (changes: Partial<PageSource>): void => setSource({ ...source, ...changes })
  const { listings } = source
  const tidied = { ...source, listings: listings.filter(({ url }) => url.trim()) }

  // Patterns show at once, but a half-typed address or cookie is not sent anywhere.
  const reach = JSON.stringify([listings.map(({ url }) => url), access, useCertificates(({ accepted }) => accepted)])
  const isTyping = useSettled(reach) !== reach
  const url = tidied.listings[0]?.url ?? ''
  const mayAsk = url !== '' && !isTyping
  const retyped = useSignal(reach)
  const proposals = useLive(
    [],
    [reach, mayAsk],
    mayAsk ? async () => until(retyped())('feeds.propose', { url, access: fromAccessForm(access) }) : null,
  )
  const preview = useLive(
    [],
    [tidied, access, mayAsk],
    mayAsk
      ? async () => until(retyped())('feeds.previewPage', { source: tidied, access: fromAccessForm(access) })
      : null,
  )
  // A feed whose site is down can still be renamed or switched off.
  const isNumberWrong = isIntervalWrong(draft) || Number.isNaN(source.intervalSeconds)
  const canSave = url !== '' && !isNumberWrong && (id !== undefined || !preview.error)
  const save = async (closed: AbortSignal): Promise<void> =>
    saveFeed(id, { ...draft, source: tidied, access: fromAccessForm(access) }, closed)
  const numbered = listings.map((listing, index) => ({ listing, index }))

  return (
    <Dialog
      isEdited="if-typed"
      title={id ? 'Edit page feed' : 'New page feed'}
      size="full"
      problem={error ?? preview.error}
      onSubmit={() => canSave && submit(save)}
      buttons={
        <Button type="submit" look="primary" disabled={!canSave}>
          {isBusy ? 'Reading…' : id ? 'Save' : 'Add'}
        </Button>
      }
    >
      <div className="form">
        <CertificateOffer address={url} />
        {numbered.map(({ listing, index }) => (
          <fieldset key={index} className="form" aria-label={`Index page ${index + 1}`}>
            <ListingFields
              listing={listing}
              proposals={(index === 0 && proposals.value) || []}
              onChange={(edited) => change({ listings: listings.with(index, edited) })}
            />
            {listings.length > 1 && (
              <div>
                <Button look="link" onClick={() => change({ listings: listings.toSpliced(index, 1) })}>
                  Remove this page
                </Button>
              </div>
            )}
            <hr />
          </fieldset>
        ))}
        <div>
          <Button
            look="link"
            icon={Plus}
            onClick={() => change({ listings: [...listings, { ...(listings.at(-1) as Listing), url: '' }] })}
          >
            Add another page
          </Button>
        </div>
        <BasicFields
          isSaved={Boolean(id)}
          defaultName={preview.value?.title ?? 'The page’s own title'}
          value={draft}
          onChange={(changes) => setDraft({ ...draft, ...changes })}
        />
        <SearchFields url={url} value={draft.searchUrl} onChange={(searchUrl) => setDraft({ ...draft, searchUrl })} />
        <BudgetFields value={draft.weeklyBudget} onChange={(weeklyBudget) => setDraft({ ...draft, weeklyBudget })} />
        <DutyFields value={draft.duty} onChange={(duty) => setDraft({ ...draft, duty })} />
        <Folded summary="Fetching">
          <div className="pair">
            <NumberField
              label="Pause between requests"
              unit="seconds"
              quantity="small"
              value={source.intervalSeconds}
              onChange={(seconds) => change({ intervalSeconds: seconds ?? 0 })}
            />
            <TextField
              label="The site’s time zone"
              placeholder="This machine’s"
              value={source.timeZone}
              onChange={(timeZone) => change({ timeZone })}
            />
          </div>
          <Check
            label="Keep items whose page gives no text"
            value={source.keepEmpty}
            onChange={(keepEmpty) => change({ keepEmpty })}
          />
          <Check
            label="Read cached pages while the site is down"
            value={source.mayStandIn}
            onChange={(mayStandIn) => change({ mayStandIn })}
          />
        </Folded>
        <AccessFields value={access} onChange={setAccess} />
        <FeedPipesFields
          id={id}
          isPublished
          value={draft.pipes}
          onChange={(pipes) => setDraft({ ...draft, pipes })}
          feed={() => ({ ...draft, source: tidied, access: fromAccessForm(access) })}
        />
        <FullTextFields value={draft} onChange={(changes) => setDraft({ ...draft, ...changes })} />
        <CollectFields feedId={id} value={draft.collect} onChange={(collect) => setDraft({ ...draft, collect })} />
      </div>
      <section className="matches" aria-label="What it finds">
        <PageItems
          preview={preview.value}
          isNew={!id}
          waiting={
            url === '' ? 'Give a page’s address, and its items appear here.' : preview.error ? 'No items' : 'Fetching…'
          }
        />
      </section>
    </Dialog>
  )
}
