import { createInterface } from 'node:readline'
import { Writable } from 'node:stream'
import { WeirError } from '../shared/util/errors'

/** Asks at the terminal without showing what is typed. A flag would show in the shell's history and to other users. */
export async function askUnseen(label: string): Promise<string> {
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() })
  const prompt = createInterface({ input: process.stdin, output: unseen, terminal: true })
  process.stderr.write(`${label}: `)
  try {
    return await new Promise<string>((resolve, reject) => {
      prompt.once('line', resolve).once('close', () => reject(new WeirError('Nothing was changed')))
    })
  } finally {
    prompt.close()
    process.stderr.write('\n')
  }
}
