import { pathToFileURL } from 'node:url'
import type { Command } from 'commander'
import { itemView } from '../../core/articles/views'
import { channelOfConfig } from '../../core/compat/rss-filter/config-feed'
import { writeRss } from '../../core/platform/markup/rss-writer'
import { AddressSources } from '../../core/sources/filtered/address-sources'
import { warn } from '../output'
import { outputOf } from '../session'
import { standalone } from '../standalone'
import { asPath } from '../values'

async function filter(this: Command, typed: string): Promise<void> {
  const path = asPath(typed)
  const { warnings, ...channel } = await standalone(({ workers, reader }) =>
    channelOfConfig(path, workers, new AddressSources(reader)),
  )
  for (const warning of warnings) warn(warning)
  const articles = channel.items.map((item) => itemView(item, item.body))
  outputOf(this).print({ title: channel.title, articles }, () =>
    writeRss({ ...channel, link: pathToFileURL(path).href }).trimEnd(),
  )
}

export function addFilterCommand(program: Command): void {
  program
    .command('filter <config.xml>')
    .description('print the feed that an rss-filter config describes')
    .action(filter)
}
