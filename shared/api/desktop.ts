import * as z from 'zod'
import type { Calls } from './api'
import type { CommandId } from './commands'
import { takes } from './contract'
import type { WeirEvent } from './events'
import type { Reply } from './reply'

/** What only the main process can do for the window. */
export const desktopCalls = {
  'desktop.pickFolder': takes({ title: z.string() }).gives<string | null>(),
  'desktop.pickFiles': takes({ title: z.string(), extensions: z.array(z.string()) }).gives<string[]>(),
  'desktop.pickSaveFile': takes({ title: z.string(), name: z.string() }).gives<string | null>(),
  'desktop.openLink': takes({ url: z.string() }).gives<void>(),
  'desktop.showInFolder': takes({ infoHash: z.string() }).gives<void>(),
  'desktop.copy': takes({ text: z.string() }).gives<void>(),
  'desktop.enableCommands': takes({ ids: z.array(z.string()), ticked: z.array(z.string()) }).gives<void>(),
  /** What has come for the user since this was last asked: torrents to open, and alerts. */
  'desktop.collect': takes({}).gives<{ sources: string[]; alerts: string[] }>(),
  'desktop.handleMagnets': takes({}).gives<boolean>(),
  'desktop.quit': takes({}).gives<void>(),
}

export type WindowCalls = Calls & typeof desktopCalls
export type WindowEvent = WeirEvent | { type: 'command'; id: CommandId } | { type: 'mail' }

/** How the page reaches Weir: through the preload script in the app, and over HTTP in a browser. */
export interface Bridge {
  isBrowser: boolean
  isMac: boolean
  /** Blank on Windows, where nobody writes it as `~`. */
  home: string
  call(name: string, input: unknown): Promise<Reply>
  subscribe(listener: (event: WindowEvent) => void): void
  /** What a call takes for this file: its path, or in a browser the token of its upload. */
  pathOf(file: File): Promise<string>
}
