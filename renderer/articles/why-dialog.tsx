import type { ReactNode } from 'react'
import type { ArticleView } from '../../shared/model/article-view'
import { isUnrelated, mostTellingFirst, type RuleVerdict } from '../../shared/model/verdict'
import { plural } from '../../shared/util/units'
import { call } from '../app/bridge'
import { openDialog } from '../app/dialogs'
import { useLive } from '../app/live'
import { attempt } from '../app/toasts'
import { Fate } from '../history/fate'
import { toggleRule } from '../rules/rule-actions'
import { useRules } from '../rules/rules-store'
import { VerdictIcon, VerdictRow } from '../rules/verdict-row'
import { changeSettings } from '../settings/settings-store'
import { takeRelease } from '../shows/show-actions'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Folded } from '../ui/fields'
import { withTilde } from '../ui/home'
import { Problem } from '../ui/notes'
import { canFollow, createRule, downloadArticles, follow } from './article-actions'

/** With no more rules than this and none that fits, their reasons are the answer, so they are not folded away. */
const FEW_RULES = 3

function Verdicts({ verdicts }: { verdicts: RuleVerdict[] }): ReactNode {
  return (
    verdicts.length > 0 && (
      <ul className="verdicts">
        {verdicts.map((verdict) => (
          <VerdictRow key={verdict.ruleId} verdict={verdict}>
            {verdict.rule}
          </VerdictRow>
        ))}
      </ul>
    )
  )
}

/** What can be done about the answer, the likeliest first. Those for a take are beside the take. */
function Remedies({ article, verdict }: { article: ArticleView; verdict?: RuleVerdict }): ReactNode {
  const { id, take, torrent, linkMayBeTorrent } = article
  const rule = useRules((rules) => rules?.find((one) => one.id === verdict?.ruleId))
  const isAsked = take?.status === 'waiting' && ['doubtful-name', 'doubtful-number'].includes(take.reasonCode ?? '')
  const remedies: [label: string, run: (() => unknown) | false | undefined][] = [
    ['Yes, it is', isAsked && (() => call('shows.answer', { id: take.id, yes: true }))],
    ['No', isAsked && (() => call('shows.answer', { id: take.id, yes: false }))],
    ['Switch the rule on', verdict?.reasonCode === 'rule-off' && rule && (() => toggleRule(rule))],
    [
      'Download',
      !take &&
        (torrent !== null || linkMayBeTorrent) &&
        (() => (rule?.follow ? takeRelease(rule.id, id) : downloadArticles([id]))),
    ],
    [
      'Turn auto-download on',
      verdict?.reasonCode === 'auto-download-off' && (() => changeSettings({ autoDownload: true })),
    ],
    ['Edit rule…', rule && (() => openDialog({ kind: 'rule', id: rule.id }))],
    ['Follow…', !rule?.follow && canFollow(article) && (() => follow(article))],
    ['Create Rule from Title…', !rule && (() => createRule(article))],
  ]
  return (
    <div className="row wrapping">
      {remedies.map(
        ([label, run]) =>
          run && (
            <Button key={label} onClick={() => attempt(run())}>
              {label}
            </Button>
          ),
      )}
    </div>
  )
}

function Explanation({ article, verdicts }: { article: ArticleView; verdicts: RuleVerdict[] }): ReactNode {
  const { take } = article
  const related = mostTellingFirst(verdicts).filter((verdict) => !isUnrelated(verdict))
  const unrelated = verdicts.filter(isUnrelated)
  const leading = related.find(({ ruleId }) => ruleId === take?.ruleId) ?? related[0]
  return (
    <>
      <section aria-label="The answer" aria-live="polite">
        {take ? (
          <Fate take={take} />
        ) : leading ? (
          <div className="fate">
            <VerdictIcon verdict={leading} />
            <div>
              <strong>{withTilde(leading.reason)}</strong>
              <div className="hint">Rule “{leading.rule}”</div>
            </div>
          </div>
        ) : (
          <p className="fate">
            {verdicts.length > 0 ? 'No rule asks for it.' : 'There are no rules yet, so nothing takes it.'}
          </p>
        )}
      </section>
      <Remedies article={article} verdict={leading} />
      <Verdicts
        verdicts={related.filter((verdict) => verdict !== leading || (take && take.ruleId !== verdict.ruleId))}
      />
      {unrelated.length > 0 && (
        <Folded
          summary={`${plural(unrelated.length, 'rule asks', 'rules ask')} for something else`}
          startsOpen={!take && !leading && unrelated.length <= FEW_RULES}
        >
          <Verdicts verdicts={unrelated} />
        </Folded>
      )}
    </>
  )
}

export function WhyDialog({ articleId: id, title }: { articleId: string; title: string }): ReactNode {
  const { value, error } = useLive(['articles', 'rules', 'history', 'settings'], id, () =>
    Promise.all([call('articles.get', { id }), call('articles.why', { id })]),
  )
  return (
    <Dialog title="Why?" closeLabel="Close" isReadOnly>
      <div className="form">
        <p className="subject">{title}</p>
        {error && <Problem>{error}</Problem>}
        {value && <Explanation article={value[0]} verdicts={value[1]} />}
      </div>
    </Dialog>
  )
}
