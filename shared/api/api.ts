import * as z from 'zod'
import type { Undoable } from '../model/undo'
import { articleCalls } from './calls/article-calls'
import { feedCalls } from './calls/feed-calls'
import { id } from './calls/inputs'
import { ruleCalls } from './calls/rule-calls'
import { setupCalls } from './calls/setup-calls'
import { showCalls } from './calls/show-calls'
import { transferCalls } from './calls/transfer-calls'
import { type Caller, takes } from './contract'
import type { WeirEvent } from './events'

/** Everything a front end can ask of Weir. */
export const calls = {
  'calls.abandon': takes({ ticket: z.string() }).gives<void>().forBrowsers(),

  /** Newest first. */
  'undo.list': takes({}).gives<Undoable[]>().forBrowsers(),
  /** Without an id, the newest. */
  'undo.run': takes({ id: id.optional() }).gives<Undoable>().forBrowsers(),

  ...feedCalls,
  ...articleCalls,
  ...ruleCalls,
  ...showCalls,
  ...transferCalls,
  ...setupCalls,
}
export type Calls = typeof calls

export interface Api {
  call: Caller<Calls>
  subscribe(listener: (event: WeirEvent) => void): () => void
}
