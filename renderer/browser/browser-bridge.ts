import { implement } from '../../shared/api/contract'
import { type Bridge, desktopCalls } from '../../shared/api/desktop'
import { toReply } from '../../shared/api/reply'
import { WeirError } from '../../shared/util/errors'
import { isWebLink } from '../../shared/util/magnet'
import { openDialog } from '../app/dialogs'
import { admitted, send, stayConnected } from './connection'
import { chooseAndUpload, upload } from './files'

function needsTheApp(): never {
  throw new WeirError('That can be done only in the app')
}

/** `navigator.clipboard` exists only under HTTPS, which a NAS at home seldom has. */
function copy(text: string): void {
  const write = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', write)
  const isCopied = document.execCommand('copy')
  document.removeEventListener('copy', write)
  if (!isCopied) window.prompt('Copy this:', text)
}

const callDesktop = implement(desktopCalls, {
  'desktop.pickFolder': ({ title }) => new Promise((answer) => openDialog({ kind: 'place', title, answer })),
  'desktop.pickFiles': chooseAndUpload,
  'desktop.pickSaveFile': needsTheApp,
  'desktop.openLink'({ url }) {
    if (!isWebLink(url)) throw new WeirError('Only http and https links are opened')
    window.open(url, '_blank', 'noreferrer')
  },
  'desktop.showInFolder': needsTheApp,
  'desktop.copy': ({ text }) => copy(text),
  'desktop.enableCommands': () => {},
  'desktop.collect': () => ({ sources: [], alerts: [] }),
  'desktop.handleMagnets': needsTheApp,
  'desktop.quit': needsTheApp,
})

/** What stands in a browser for the app's preload script. Calls wait until the user has signed in. */
export const browserBridge: Bridge = {
  isBrowser: true,
  isMac: /Mac|iPhone|iPad/.test(navigator.userAgent),
  home: '',
  async call(name, input) {
    if (Object.hasOwn(desktopCalls, name)) return toReply(callDesktop(name as never, input as never))
    await admitted
    return JSON.parse(await send(`api/calls/${name}`, JSON.stringify(input)))
  },
  subscribe: stayConnected,
  pathOf: upload,
}
