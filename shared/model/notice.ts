import * as z from 'zod'

export const NOTICE_EVENTS = ['added', 'finished', 'failed', 'matched', 'needs-you'] as const
export type NoticeEvent = (typeof NOTICE_EVENTS)[number]

export const EVENT_LABELS: Record<NoticeEvent | 'test', string> = {
  added: 'Added',
  finished: 'Finished',
  failed: 'Failed',
  matched: 'Matched',
  'needs-you': 'Needs you',
  test: 'Test',
}

export const TARGET_TYPES = ['webhook', 'ntfy', 'discord', 'telegram', 'program'] as const
export type TargetType = (typeof TARGET_TYPES)[number]

export const TARGET_TYPE_NAMES: Record<TargetType, string> = {
  webhook: 'Webhook',
  ntfy: 'ntfy',
  discord: 'Discord',
  telegram: 'Telegram',
  program: 'Program',
}

export function usualEvents(type: TargetType): NoticeEvent[] {
  return type === 'program' ? ['finished'] : [...NOTICE_EVENTS]
}

/** Where notices go. The address and the token are secrets. */
export const targetDraftSchema = z.object({
  name: z.string().trim().max(100, 'must be at most 100 characters'),
  type: z.enum(TARGET_TYPES, `must be one of ${TARGET_TYPES.join(', ')}`),
  url: z.string().trim().default(''),
  /** Telegram's bot token, or a bearer token for ntfy or a webhook. */
  token: z
    .string()
    .trim()
    .regex(/^[\x21-\x7e]*$/, 'must be one word of Latin letters, digits and signs')
    .default(''),
  chatId: z.string().trim().default(''),
  program: z.string().trim().default(''),
  args: z.array(z.string()).default([]),
  events: z
    .array(z.enum(NOTICE_EVENTS, `must be among ${NOTICE_EVENTS.join(', ')}`))
    .min(1, 'choose at least one')
    .optional(),
})
export type TargetDraft = z.infer<typeof targetDraftSchema>

/** A target as front ends see it. Of its address only the host is given out, and the token never is. */
export interface TargetView extends Omit<TargetDraft, 'token' | 'events'> {
  id: string
  events: NoticeEvent[]
  hasToken: boolean
  /** How many notices it has yet to be sent. */
  waiting: number
  /** Why the last try failed. */
  problem: string | null
}

const optional = z.string().nullable().default(null)

/** One thing that is told. A webhook gets it as its body, and a program as its input. */
export const noticeSchema = z.object({
  /** The same at every try. */
  id: z.string(),
  event: z.enum([...NOTICE_EVENTS, 'test']),
  title: z.string(),
  /** Why it failed, or what is wrong. */
  detail: optional,
  time: z.string(),
  rule: optional,
  feed: optional,
  infoHash: optional,
  /** The downloaded file or folder, once it is finished. */
  path: optional,
  /** Its video in the library, or the folder that holds them if there are several. */
  libraryPath: optional,
  /** For `needs-you`, the problem's code. */
  code: optional,
})
export type SentNotice = z.infer<typeof noticeSchema>
