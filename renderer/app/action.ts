export interface Action {
  run(): unknown
  /** If absent, the action is always enabled. */
  isEnabled?(): boolean
  /** Whether a toggle is on. */
  isOn?(): boolean
  /** A selector. The action's keys work only while the focused element matches it. */
  keysWithin?: string
}
