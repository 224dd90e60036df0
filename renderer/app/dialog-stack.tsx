import type { ReactNode } from 'react'
import { AddDialog } from '../adding/add-dialog'
import { LinkDialog } from '../adding/link-dialog'
import { WhyDialog } from '../articles/why-dialog'
import { PlaceDialog } from '../browser/place-dialog'
import { ClientDialog } from '../clients/client-dialog'
import { FeedDialog } from '../feeds/feed-dialog'
import { ManyFeedsDialog, RenameFolderDialog } from '../feeds/many-feeds-dialog'
import { ImportDialog } from '../importing/import-dialog'
import { NeedsYouDialog } from '../notices/needs-you'
import { TargetDialog } from '../notices/target-dialog'
import { EpisodesDialog } from '../rules/episodes-dialog'
import { ManyRulesDialog } from '../rules/many-rules-dialog'
import { RuleDialog } from '../rules/rule-dialog'
import { FollowDialog } from '../shows/follow-dialog'
import { NamesDialog } from '../shows/names-dialog'
import { MoveDialog } from '../transfers/move-dialog'
import { RepairDialog } from '../transfers/repair-dialog'
import { Button } from '../ui/button'
import { CloseDialog, Dialog, useCloseDialog } from '../ui/dialog'
import { closeDialog, type OpenDialog, useDialogs } from './dialogs'
import { Palette } from './palette'
import { ShortcutsDialog } from './shortcuts-dialog'

function QuestionDialog({ question, answer }: Extract<OpenDialog, { kind: 'question' }>): ReactNode {
  const close = useCloseDialog()
  const choose = (index: number): void => {
    answer(index)
    close()
  }
  const buttons = question.answers.map(({ label, isDangerous, isSecondary }, index) => (
    <Button
      key={label}
      look={isDangerous ? 'danger' : isSecondary ? undefined : 'primary'}
      data-first={index === 0 || undefined}
      onClick={() => choose(index)}
    >
      {label}
    </Button>
  ))
  return (
    <Dialog title={question.title} size="small" buttons={buttons.reverse()}>
      {question.text.split('\n').map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Dialog>
  )
}

function contentOf(dialog: OpenDialog): ReactNode {
  switch (dialog.kind) {
    case 'feed':
      return <FeedDialog id={dialog.id} source={dialog.source} />
    case 'feeds':
      return <ManyFeedsDialog feeds={dialog.feeds} isMove={dialog.isMove} />
    case 'feed-folder':
      return <RenameFolderDialog path={dialog.path} />
    case 'rule':
      return <RuleDialog id={dialog.id} start={dialog.start} chosenId={dialog.chosenId} />
    case 'many-rules':
      return <ManyRulesDialog ids={dialog.ids} />
    case 'follow':
      return <FollowDialog />
    case 'show-names':
      return <NamesDialog show={dialog.show} />
    case 'episodes':
      return <EpisodesDialog ruleId={dialog.ruleId} />
    case 'add':
      return <AddDialog from={dialog.from} />
    case 'import':
      return <ImportDialog profile={dialog.profile} />
    case 'client':
      return <ClientDialog saved={dialog.saved} />
    case 'target':
      return <TargetDialog saved={dialog.saved} type={dialog.type} />
    case 'needs-you':
      return <NeedsYouDialog />
    case 'link':
      return <LinkDialog />
    case 'why':
      return <WhyDialog articleId={dialog.articleId} title={dialog.title} />
    case 'repair':
      return <RepairDialog damage={dialog.damage} />
    case 'move':
      return <MoveDialog transfers={dialog.transfers} />
    case 'place':
      return <PlaceDialog {...dialog} />
    case 'palette':
      return <Palette />
    case 'shortcuts':
      return <ShortcutsDialog />
    case 'question':
      return <QuestionDialog {...dialog} />
    default:
      return dialog satisfies never
  }
}

export function DialogStack(): ReactNode {
  return useDialogs().map(({ key, ...dialog }) => {
    const close = (): void => {
      if ('answer' in dialog) dialog.answer(null)
      closeDialog(key)
    }
    return (
      <CloseDialog key={key} value={close}>
        {contentOf(dialog)}
      </CloseDialog>
    )
  })
}
