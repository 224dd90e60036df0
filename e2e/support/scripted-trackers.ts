import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import type { IncomingHttpHeaders, ServerResponse } from 'node:http'
import { isIPv6 } from 'node:net'
import bencode from 'bencode'
import { onTestFinished } from 'vitest'
import { listenOnLoopback } from './loopback'

export interface Heard {
  target: string
  headers: IncomingHttpHeaders
  /** Each value's bytes, as Latin-1. */
  query: Record<string, string>
}

/** Gives the fields of its answer, or nothing if it answers by itself. */
export type Script = (response: ServerResponse, count: number, heard: Heard) => object | undefined

export interface ScriptedTracker {
  url: string
  heard: Heard[]
  /** `update` stands for an announce without an event. */
  events(): string[]
}

function unescaped(text: string): string {
  return text.replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
}

/** An HTTP tracker that answers as it is told. Closes itself when the test ends. */
export async function scriptedTracker(script: Script = () => ({ interval: 1800 })): Promise<ScriptedTracker> {
  const heard: Heard[] = []
  const server = await listenOnLoopback(({ url: target = '', headers }, response) => {
    const pairs = (target.split('?')[1] ?? '').split('&').map((pair) => pair.split('=').map(unescaped))
    const one = { target, headers, query: Object.fromEntries(pairs) }
    const fields = script(response, heard.push(one), one)
    if (fields) response.end(bencode.encode(fields))
  })
  onTestFinished(server.close)
  return { url: `${server.origin}/announce`, heard, events: () => heard.map(({ query }) => query.event ?? 'update') }
}

/** A UDP server that sends back what `answer` gives for each datagram. Closes itself when the test ends. */
export async function scriptedUdp(
  host: string,
  answer: (datagram: Buffer, count: number) => Buffer[],
): Promise<{ port: number; heard: Buffer[] }> {
  const heard: Buffer[] = []
  const socket = createSocket(isIPv6(host) ? 'udp6' : 'udp4').on('message', (datagram, from) => {
    for (const reply of answer(datagram, heard.push(datagram))) socket.send(reply, from.port, from.address)
  })
  await once(socket.bind(0, host), 'listening')
  onTestFinished(() => void socket.close())
  return { port: socket.address().port, heard }
}
