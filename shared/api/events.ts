export interface LogEntry {
  time: string
  level: 'info' | 'warning' | 'error'
  message: string
}

export const TOPICS = [
  'feeds',
  'articles',
  'rules',
  'history',
  'transfers',
  'offers',
  'fullText',
  'collect',
  'clients',
  'certificates',
  'search',
  'shows',
  'notices',
  'problems',
  'library',
  'undo',
  'settings',
  'web',
  'log',
] as const
export type Topic = (typeof TOPICS)[number]

export interface Notice {
  kind: 'added' | 'finished' | 'failed' | 'matched'
  title: string
}

/** Everything Weir tells a front end unasked. */
export type WeirEvent =
  | { type: 'changed'; topics: Topic[] }
  /** All that is stored may have changed, as after a restore or a lost connection. */
  | { type: 'reopened' }
  | { type: 'log'; entry: LogEntry }
  | { type: 'notice'; notice: Notice }
  /** A stored file was damaged or cannot be written: the user must see this. */
  | { type: 'alert'; message: string }
