import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { stopProcess } from './stop-process'

const PROGRAMS = {
  // Debian's own Python, because another one on the PATH would not see python3-libtorrent.
  libtorrent: { interpreter: '/usr/bin/python3', script: 'seeder-libtorrent.py' },
  webtorrent: { interpreter: process.execPath, script: 'seeder-webtorrent.js' },
}

export type SeederKind = keyof typeof PROGRAMS

interface Calls {
  port(): number
  seed(torrentFile: string, dataDir: string): null
  /** Only libtorrent downloads. */
  fetch(torrentFile: string, dataDir: string): null
  fetchMagnet(magnet: string, dataDir: string): null
  isWhole(infoHash: string): boolean
  dial(infoHash: string, peerPort: number): null
  limitUpload(bytesPerSecond: number): null
  uploaded(infoHash: string): number
}

export interface Seeder {
  call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>>
  close(): Promise<void>
}

/** Both programs read a JSON array a line, answer each in order with `{result}` or `{error}`, and end with stdin. */
export function startSeeder(kind: SeederKind, libtorrentSettings: object = {}): Seeder {
  const { interpreter, script } = PROGRAMS[kind]
  const child = spawn(interpreter, [
    fileURLToPath(new URL(script, import.meta.url)),
    JSON.stringify(libtorrentSettings),
  ])
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]()
  let complaints = ''
  const note = (complaint: unknown): void => {
    complaints += `\n${complaint}`
  }
  child.on('error', note)
  child.stdin.on('error', note)
  child.stderr.on('data', note)

  return {
    async call(name, ...args) {
      child.stdin.write(`${JSON.stringify([name, ...args])}\n`)
      const answer = await answers.next()
      if (answer.done) throw new Error(`The ${kind} seeder has stopped.${complaints}`)
      const { result, error } = JSON.parse(answer.value)
      if (error) throw new Error(`The ${kind} seeder failed at ${name}: ${error}`)
      return result
    },
    close: () => stopProcess(child, 'SIGKILL'),
  }
}
