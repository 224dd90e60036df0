import type { Command } from 'commander'
import { isWithin } from '../../shared/model/feed-folder'
import { plural } from '../../shared/util/units'
import { findFolder } from '../lookup'
import { table } from '../output'
import { action, type Session } from '../session'

async function list({ call, out }: Session): Promise<void> {
  out.print(await call('folders.list', {}), (folders) =>
    table(
      ['FOLDER', 'FEEDS', 'UNREAD', 'FAILING', 'RULES'],
      folders.map(({ path, feeds, unread, failing, rules }) => [path, feeds, unread, failing, rules.join(', ')]),
      'No folders yet. Make one with: weir feed edit FEED --folder NAME',
    ),
  )
}

async function rename(session: Session, typed: string, to: string): Promise<void> {
  const { path } = await findFolder(session, typed)
  await session.call('folders.rename', { path, to })
  session.out.print(await findFolder(session, to), (folder) => `Renamed ${path} to ${folder.path}`)
}

async function remove(session: Session, typed: string): Promise<void> {
  const folder = await findFolder(session, typed)
  const inside = (await session.call('folders.list', {})).filter(({ path }) => isWithin(path, folder.path))
  const readers = new Set(inside.flatMap(({ rules }) => rules)).size
  const loss = `${plural(readers, 'rule')} will stop reading it, and any that reads nothing else is switched off.`
  if (readers > 0) await session.out.confirm(`Remove the folder ${folder.path}? Its feeds stay. ${loss}`)
  await session.call('folders.remove', { path: folder.path })
  session.out.print(folder, ({ path }) => `Removed the folder ${path}. Its feeds stay.${readers > 0 ? ` ${loss}` : ''}`)
}

export function addFolderCommands(program: Command): void {
  const folder = program.command('folder').description('list, rename and remove folders of feeds')
  folder.command('list').description('list the folders, with the rules that read them').action(action(list))
  folder
    .command('rename <folder> <path>')
    .description('rename or move a folder; its rules follow')
    .action(action(rename))
  folder.command('remove <folder>').description('remove a folder; its feeds stay').action(action(remove))
}
