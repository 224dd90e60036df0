import { isMagnet, isWebLink } from '../../shared/util/magnet'
import { useArticles } from '../articles/articles-store'
import { useFeeds } from '../feeds/feeds-store'
import { useRuleTable } from '../rules/rule-table-store'
import { useShows } from '../shows/shows-store'
import { useTransferFilter, useTransferSelection, useTransfers } from '../transfers/transfers-store'
import { availableCommands, isOn, openSources, runCommand } from './actions'
import { bridge, call, onEvent } from './bridge'
import { useDialogs } from './dialogs'
import { isTyping } from './keyboard'
import { useNavigation } from './navigation'
import { attempt, showToast } from './toasts'
import { useUndoable } from './undo'

async function collectMail(): Promise<void> {
  const { sources, alerts } = await call('desktop.collect', {})
  for (const alert of alerts) showToast(alert, 'alert')
  openSources(sources)
}

async function openDropped(data: DataTransfer | null): Promise<void> {
  const links = (data?.getData('text/plain') || data?.getData('text/uri-list') || '')
    .split(/\s*[\r\n]\s*/)
    .map((line) => line.trim())
  const files = (await Promise.all([...(data?.files ?? [])].map((file) => bridge.pathOf(file)))).filter(Boolean)
  const sources = files.length > 0 ? files : links.filter((link) => isMagnet(link) || isWebLink(link))
  if (sources.length > 0) openSources(sources)
  else showToast('That is not a magnet link or a .torrent file')
}

/** Keeps the menu bar told which commands can run, so that it greys out the rest. */
function keepMenuCurrent(): void {
  let last = ''
  const update = (): void => {
    const ids = availableCommands()
    const state = { ids, ticked: ids.filter(isOn) }
    if (JSON.stringify(state) !== last) attempt(call('desktop.enableCommands', state))
    last = JSON.stringify(state)
  }
  for (const store of [
    useNavigation,
    useDialogs,
    useArticles,
    useFeeds,
    useShows,
    useUndoable,
    useRuleTable,
    useTransfers,
    useTransferFilter,
    useTransferSelection,
  ])
    store.subscribe(update)
  update()
}

/** What reaches the window from outside: the menu bar, the operating system, the clipboard and drops. */
export function listenToDesktop(): void {
  onEvent((event) => {
    if (event.type === 'mail') attempt(collectMail())
    if (event.type === 'alert' && bridge.isBrowser) showToast(event.message, 'alert')
    if (event.type === 'command') runCommand(event.id)
    if (event.type === 'notice' && event.notice.kind === 'failed')
      showToast('A download failed. The Event Log says why.', 'error')
  })
  const isFree = ({ target }: Event): boolean => !isTyping(target) && useDialogs.getState().length === 0
  window.addEventListener('paste', (event) => isFree(event) && attempt(openDropped(event.clipboardData)))
  window.addEventListener('dragover', (event) => event.preventDefault())
  window.addEventListener('drop', (event) => {
    if (event.defaultPrevented || !isFree(event)) return
    event.preventDefault()
    attempt(openDropped(event.dataTransfer))
  })
  keepMenuCurrent()
  attempt(collectMail())
}
