import { isOnThisComputer } from '../../shared/model/client'
import { describeRecheck, NAMED_FILES } from '../../shared/model/transfer-words'
import { InputError } from '../../shared/util/errors'
import { findTransfer } from '../lookup'
import { EXIT, table } from '../output'
import type { Session } from '../session'
import { asPath } from '../values'
import { listFiles } from './transfer-tables'

export async function recheck(session: Session, typed: string, { repair = false }): Promise<void> {
  const { call, out } = session
  const { infoHash, name } = await findTransfer(session, typed)
  if (repair) await out.confirm(`Replace every file of ${name} that has changed?`)
  out.progress(`Checking ${name}…`)
  const found = await call('transfers.recheck', { infoHash, repair })
  const rows = found.differing.map(({ fault, path }) => [fault, path])
  const whole = rows.length > NAMED_FILES ? `\n${table(['FAULT', 'PATH'], rows, '')}` : ''
  out.print({ infoHash, name, ...found }, () => describeRecheck(name, found) + whole)
  if (found.differing.length > 0 && !found.isRepairing) process.exitCode = EXIT.failed
}

export async function move(session: Session, typed: string, dir: string): Promise<void> {
  const { call, out } = session
  if (!dir.trim()) throw new InputError('Name the folder to move it to')
  const { infoHash, name, client } = await findTransfer(session, typed)
  const isElsewhere = (await call('clients.list', {})).some(
    (one) => one.name === client && one.type !== 'folder' && !isOnThisComputer(one),
  )
  out.progress(`Moving ${name}…`)
  await call('transfers.move', { infoHash, folder: isElsewhere ? dir : asPath(dir) })
  out.print(await findTransfer(session, infoHash), ({ savePath }) => `${name} is in ${savePath}`)
}

export async function files(
  session: Session,
  typed: string,
  { want, skip }: { want?: number[]; skip?: number[] },
): Promise<void> {
  const { infoHash } = await findTransfer(session, typed)
  if (want || skip) await session.call('transfers.chooseFiles', { infoHash, want, skip })
  const details = await session.call('transfers.details', { infoHash })
  session.out.print(
    details.files.map((file, index) => ({ number: index + 1, ...file })),
    listFiles,
  )
}
