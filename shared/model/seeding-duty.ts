import * as z from 'zod'
import { formatDuration, formatSize, MINUTE, SECOND } from '../util/units'

const minimum = z.number('must be a number, 0 or more').min(0, 'must be a number, 0 or more').nullable().default(null)

/** The least that a tracker wants seeded. Null means that the minimum is not stated, and 0 that there is none. */
export const dutySchema = z.object({ ratio: minimum, minutes: minimum })
export type Duty = z.infer<typeof dutySchema>

export const NO_DUTY: Duty = { ratio: null, minutes: null }

/** What is left of a duty. Trackers differ on whether one minimum is enough, so Weir meets both. */
export interface Owed {
  /** Null while a ratio is owed on a magnet whose size is not known. */
  bytes: number | null
  seconds: number
}

/** Each minimum comes from the first of the duties that states it. */
export function firstStated(...duties: (Duty | undefined)[]): Duty {
  const stated = (key: keyof Duty): number | null =>
    duties.reduce<number | null>((found, duty) => found ?? duty?.[key] ?? null, null)
  return { ratio: stated('ratio'), minutes: stated('minutes') }
}

export function stricter(a: Duty, b: Duty): Duty {
  const higher = (key: keyof Duty): number | null => (a[key] === null ? b[key] : Math.max(a[key], b[key] ?? 0))
  return { ratio: higher('ratio'), minutes: higher('minutes') }
}

export function describeDuty({ ratio, minutes }: Duty): string {
  return [ratio && `ratio ${ratio}`, minutes && formatDuration(minutes * MINUTE)].filter(Boolean).join(' and ')
}

export function describeOwed({ bytes, seconds }: Owed): string {
  const upload = bytes === null ? 'its ratio' : bytes > 0 && `${formatSize(bytes)} of upload`
  return [upload, seconds > 0 && `${formatDuration(seconds * SECOND)} of seeding`].filter(Boolean).join(' and ')
}
