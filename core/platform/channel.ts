import { fromReply, type Reply, toReply } from '../../shared/api/reply'

/** What travels between the two ends of a channel: a request, its reply, or an event, which gets no reply. */
export type Message = { id: number; name: string; input: unknown } | { id: number; reply: Reply } | { event: unknown }

export type InputOf<Call> = Call extends (input: infer Input) => unknown ? Input : never
export type OutputOf<Call> = Call extends (input: never) => infer Output ? Awaited<Output> : never

interface End<Incoming> {
  send(message: Message): void
  /** Answers the other end's requests. What it returns or throws is the reply. */
  answer?(name: string, input: unknown): unknown
  onEvent?(event: Incoming): void
}

/**
 * One end of a conversation with another thread or process, over anything that carries messages in order.
 * `Calls` is what the other end answers; `Incoming` and `Outgoing` are the events heard and sent.
 */
export class Channel<Calls = unknown, Incoming = never, Outgoing = never> {
  readonly #end: End<Incoming>
  readonly #waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>()
  #nextId = 0
  #closedWith: Error | null = null

  constructor(end: End<Incoming>) {
    this.#end = end
  }

  async call<Name extends keyof Calls & string>(
    name: Name,
    input: InputOf<Calls[Name]>,
  ): Promise<OutputOf<Calls[Name]>> {
    if (this.#closedWith) throw this.#closedWith
    const id = this.#nextId++
    try {
      return fromReply(
        await new Promise<Reply>((resolve, reject) => {
          this.#waiting.set(id, { resolve, reject })
          this.#end.send({ id, name, input })
        }),
      )
    } finally {
      this.#waiting.delete(id)
    }
  }

  emit(event: Outgoing): void {
    this.#send({ event })
  }

  /** Takes each message that arrives from the other end. */
  receive(message: Message): void {
    if ('event' in message) this.#end.onEvent?.(message.event as Incoming)
    else if ('reply' in message) this.#waiting.get(message.id)?.resolve(message.reply)
    else void this.#answer(message.id, message.name, message.input)
  }

  /** The other end has gone: calls in flight, and any made later, fail with `error`. */
  close(error: Error): void {
    this.#closedWith ??= error
    for (const { reject } of this.#waiting.values()) reject(this.#closedWith)
  }

  async #answer(id: number, name: string, input: unknown): Promise<void> {
    const run = async (): Promise<unknown> => this.#end.answer?.(name, input)
    const reply = await toReply(run())
    try {
      this.#send({ id, reply })
    } catch (error) {
      // The answer cannot be copied or is too large, and the caller must not wait for ever.
      this.#send({ id, reply: await toReply(Promise.reject(error)) })
    }
  }

  #send(message: Message): void {
    if (!this.#closedWith) this.#end.send(message)
  }
}
