import { DAY } from './units'

let formats: Record<'time' | 'day' | 'year', Intl.DateTimeFormat> | undefined

function format(kind: 'time' | 'day' | 'year', time: number): string {
  formats ??= {
    time: new Intl.DateTimeFormat('en-GB', { hour: '2-digit', minute: '2-digit' }),
    day: new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' }),
    year: new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', year: 'numeric' }),
  }
  return formats[kind].format(time)
}

function daysAgo(time: number, now: number): number {
  return Math.round((new Date(now).setHours(0, 0, 0, 0) - new Date(time).setHours(0, 0, 0, 0)) / DAY)
}

function formatDate(time: number, now: number): string {
  return format(new Date(time).getFullYear() === new Date(now).getFullYear() ? 'day' : 'year', time)
}

/** For a column: "10:42", "Yesterday", "28 Dec". */
export function formatShortDate(time: number, now = Date.now()): string {
  const days = daysAgo(time, now)
  return days === 0 ? format('time', time) : days === 1 ? 'Yesterday' : formatDate(time, now)
}

/** For a sentence: "today at 10:42", "on 28 Dec at 09:15". */
export function formatMoment(time: number, now = Date.now()): string {
  const day = ['tomorrow', 'today', 'yesterday'][daysAgo(time, now) + 1] ?? `on ${formatDate(time, now)}`
  return `${day} at ${format('time', time)}`
}

/** For a sentence that needs no time: "tomorrow", "8 Jan". */
export function formatDay(time: number, now = Date.now()): string {
  return ['tomorrow', 'today', 'yesterday'][daysAgo(time, now) + 1] ?? formatDate(time, now)
}
