import { type ReactNode, useState } from 'react'
import { type FeedDraft, feedDraftSchema } from '../../shared/model/feed'
import { bridge, call, until } from '../app/bridge'
import { useLive } from '../app/live'
import { FilteredFeedForm } from '../filtered/filtered-dialog'
import { CollectFields } from '../full-text/collect-fields'
import { FullTextFields } from '../full-text/full-text-fields'
import { PageFeedForm } from '../page-feeds/page-dialog'
import { isPageProblem, PageOffer } from '../page-feeds/page-offer'
import { FeedPipesFields } from '../pipes/feed-pipes'
import { SearchFields } from '../search/search-fields'
import { CertificateOffer, useCertificates } from '../settings/certificates'
import { Button } from '../ui/button'
import { Dialog, useSubmission } from '../ui/dialog'
import { TextField } from '../ui/fields'
import { Busy, Problem } from '../ui/notes'
import { useSettled } from '../ui/use-settled'
import { useSignal } from '../ui/use-signal'
import { AccessFields, fromAccessForm, toAccessForm } from './access-fields'
import { BasicFields, isIntervalWrong } from './basic-fields'
import { BudgetFields } from './budget-fields'
import { DutyFields } from './duty-fields'
import { saveFeed } from './feed-actions'
import { FeedPreviewCard } from './feed-preview'

function FeedForm({ id, start, onPage }: { id?: string; start: FeedDraft; onPage(draft: FeedDraft): void }): ReactNode {
  const [draft, setDraft] = useState(start)
  const [access, setAccess] = useState(() => toAccessForm(start.access))
  const { isBusy, error, submit, clearError } = useSubmission()
  const change = (changes: Partial<FeedDraft>): void => {
    setDraft({ ...draft, ...changes })
    clearError()
  }

  const accepted = useCertificates(({ accepted }) => accepted)
  const asked = { url: useSettled(draft.url).trim(), access: useSettled(access), folder: useSettled(draft.folder) }
  const isWorthAsking = id === undefined && /[./:]./.test(asked.url)
  const retyped = useSignal(asked)
  const preview = useLive(
    [],
    [asked, accepted],
    isWorthAsking
      ? async () => until(retyped())('feeds.preview', { feed: { ...asked, access: fromAccessForm(asked.access) } })
      : null,
  )
  const edited = useSignal(draft.url)
  const isStale = !preview.isCurrent || asked.url !== draft.url.trim()
  const shown = isStale ? undefined : preview.value
  const canSave = draft.url.trim() !== '' && !isIntervalWrong(draft) && !shown?.subscribedAs

  // Correcting the address gives up on the one that is being checked, and leaves the dialog open.
  async function save(closed: AbortSignal): Promise<unknown> {
    const signal = AbortSignal.any([closed, edited()])
    const saving = saveFeed(id, { ...draft, access: fromAccessForm(access) }, signal)
    return saving.catch((cause) => (signal.aborted ? false : Promise.reject(cause)))
  }

  return (
    <Dialog
      isEdited={id ? 'if-typed' : false}
      title={id ? 'Edit feed' : 'Add feed'}
      problem={error}
      onSubmit={() => canSave && submit(save)}
      buttons={
        <Button type="submit" look="primary" disabled={!canSave}>
          {isBusy ? 'Checking…' : id ? 'Save' : 'Add'}
        </Button>
      }
    >
      <div className="form">
        <TextField
          label="URL"
          data-first
          placeholder="https://example.org/rss"
          hint={bridge.isBrowser ? 'A feed, or a site that has one' : 'A feed, a site that has one, or a local file'}
          value={draft.url}
          onChange={(url) => change({ url })}
        />
        {isWorthAsking && isStale && <Busy>Fetching…</Busy>}
        {!isStale && preview.error && (!error || isPageProblem(preview.error)) && (
          <PageOffer
            url={asked.url}
            access={asked.access}
            problem={preview.error}
            onAccept={(source) => onPage({ ...draft, source, access: fromAccessForm(asked.access) })}
          />
        )}
        <CertificateOffer address={draft.url} />
        {shown && <FeedPreviewCard preview={shown} />}
        <BasicFields
          isSaved={Boolean(id)}
          defaultName={shown?.title ?? 'The feed’s own title'}
          value={draft}
          onChange={change}
        />
        <SearchFields
          url={shown?.url ?? draft.url}
          value={draft.searchUrl}
          onChange={(searchUrl) => change({ searchUrl })}
        />
        <AccessFields value={access} onChange={setAccess} />
        <BudgetFields value={draft.weeklyBudget} onChange={(weeklyBudget) => change({ weeklyBudget })} />
        <DutyFields value={draft.duty} onChange={(duty) => change({ duty })} />
        <FeedPipesFields
          id={id}
          value={draft.pipes}
          onChange={(pipes) => change({ pipes })}
          feed={() => ({ ...draft, access: fromAccessForm(access) })}
        />
        <FullTextFields value={draft} onChange={change} />
        <CollectFields feedId={id} value={draft.collect} onChange={(collect) => change({ collect })} />
      </div>
    </Dialog>
  )
}

export function FeedDialog({ id, source }: { id?: string; source?: FeedDraft['source'] }): ReactNode {
  const stored = useLive([], id, id ? () => call('feeds.draft', { id }) : null)
  const [offered, setOffered] = useState<FeedDraft>()
  if (stored.error)
    return (
      <Dialog title="Edit feed" size="small">
        <Problem>{stored.error}</Problem>
      </Dialog>
    )
  const start = id ? stored.value : (offered ?? feedDraftSchema.parse({ source }))
  if (start?.source.kind === 'filtered') return <FilteredFeedForm id={id} start={start} startSets={start.source.sets} />
  if (start?.source.kind === 'page') return <PageFeedForm id={id} start={start} startSource={start.source} />
  return start && <FeedForm id={id} start={start} onPage={setOffered} />
}
