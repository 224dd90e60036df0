import type { Connection } from 'utp-native'

/** What this file uses of the library's private parts. Its version is pinned. */
export interface Internals extends Connection {
  /** Null once libutp has freed the socket. */
  _handle: Buffer | null
  _utp: { _closing: boolean }
  _connected: boolean
  _callback: unknown
  _error: Error | null
  _connect(port: number, address: string): void
  _ondrain(): void
  isOutgoing?: boolean
  isClosePending?: boolean
  /** It was closed while connected, so libutp frees it by itself whatever arrives. */
  isLeftToLibutp?: boolean
}

/** Mends three faults of `utp-native` that a peer can bring about. Its binaries abort the process on a failed assertion. */
export function repairUtp(prototype: Internals): void {
  const { destroy, _connect, _ondrain } = prototype

  prototype._connect = function (port, address) {
    this.isOutgoing = true
    _connect.call(this, port, address)
  }

  // libutp also reports room to write when no write is waiting, and the library then calls a callback that is null.
  prototype._ondrain = function () {
    if (this._callback) _ondrain.call(this)
  }

  // The library closes a socket from inside libutp's callbacks, which fails an assertion if the socket is about to be
  // freed. It also closes only once, though a reset that arrives afterwards revives the socket for good.
  prototype.destroy = function (error) {
    this._error ??= error ?? null
    if (this.isClosePending || this.isLeftToLibutp || (this.destroyed && !error)) return
    this.destroyed = this.isClosePending = true
    setImmediate(() => {
      this.isClosePending = false
      if (!this._handle || this._utp._closing) return
      this.isLeftToLibutp = !this._error && (this._connected || !this.isOutgoing)
      this.destroyed = false
      destroy.call(this)
    })
  }
}
