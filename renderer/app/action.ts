export interface Action {
  run(): unknown
  /** Absent means always. */
  isEnabled?(): boolean
  /** For a toggle. */
  isOn?(): boolean
  /** Its keys work only while focus is inside this. */
  keysWithin?: string
}
