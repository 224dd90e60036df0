import assert from 'node:assert/strict'
import { join } from 'node:path'
import { stopProcess } from '../../e2e/support/stop-process'
import { until } from '../../e2e/support/until'
import { answerChooser, button, chooseFromMenuBar } from '../../e2e/support/window'
import {
  type AtCommand,
  type AtPage,
  allArticles,
  type Feature,
  gridOf,
  many,
  printed,
  runCommand,
  shown,
  timeUntil,
} from './feature'

const backupOf = ({ profile }: AtCommand): string => join(profile.dir, 'backup.tar.gz')

async function countOf({ profile }: AtCommand, ...args: string[]): Promise<number> {
  return (await profile.json<unknown[]>(...args)).length
}

/** Weir publishes only the feeds that it makes, so this reads the page feed. */
async function readPublished({ profile, site, size, time }: AtCommand): Promise<void> {
  const { url, isPublished } = await profile.json<{ url: string; isPublished: boolean }>('feed', 'address', 'Listing')
  assert.ok(isPublished && !url.startsWith(site.url('/')))
  const document = await time(async () => (await fetch(url)).text())
  assert.equal(document.match(/<(item|entry)>/g)?.length, size.pageRows)
}

async function importInDialog(at: AtPage): Promise<void> {
  const [before, dialog] = [await countOf(at, 'feed', 'list'), at.page.getByRole('dialog')]
  await runCommand(at.page, 'Import')
  await dialog.getByLabel('What', { exact: true }).selectOption({ label: 'Feeds (OPML)' })
  await timeUntil(at, () => button(dialog, 'Choose a file').click(), 'dialog button:enabled', 'Import')
  await timeUntil(at, () => button(dialog, 'Import').click(), 'body:not(:has(dialog[open]))')
  assert.equal(await countOf(at, 'feed', 'list'), before + at.size.imported)
}

export const SETTING_UP: Feature[] = [
  {
    name: 'Back up',
    input: allArticles,
    command: (at) => printed(at, 'backup', backupOf(at)),
    async window(at) {
      await at.app.evaluate(({ dialog }, filePath) => {
        dialog.showSaveDialog = async () => ({ canceled: false, filePath })
      }, backupOf(at))
      await timeUntil(at, () => chooseFromMenuBar(at, 'File', 'Back Up…'), 'body', 'so keep it private')
    },
  },
  {
    name: 'Restore',
    input: allArticles,
    async command(at) {
      await at.profile.json('rule', 'add', 'Later', '--must-contain', 'later')
      await printed(at, 'restore', backupOf(at))
      assert.equal(await countOf(at, 'rule', 'list'), at.size.rules)
    },
    async window(at) {
      await at.profile.json('rule', 'add', 'Later', '--must-contain', 'later')
      await answerChooser(at, backupOf(at))
      await timeUntil(at, () => chooseFromMenuBar(at, 'File', 'Restore a Backup…'), 'dialog', 'Later')
      await timeUntil(at, () => button(at.page.getByRole('dialog'), 'Restore').click(), 'body', 'Restored')
      assert.equal(await countOf(at, 'rule', 'list'), at.size.rules)
    },
  },
  {
    name: 'Make a feed from a page',
    input: ({ pageRows }) => many(pageRows, 'rows'),
    async command(at) {
      await printed(at, 'feed', 'add', at.site.url('/listing'), '--page')
      assert.equal(await countOf(at, 'article', 'list', '--feed', 'Listing'), at.size.pageRows)
    },
    async page(at) {
      await runCommand(at.page, 'Add Feed')
      await at.page.getByLabel('URL').fill(at.site.url('/listing'))
      const propose = at.page.getByRole('button', { name: 'Make a feed from this page…' })
      await propose.waitFor()
      await timeUntil(at, () => propose.click(), '[aria-label=Items]', 'LISTED')
      await timeUntil(at, () => button(at.page, 'Add').click(), gridOf('Articles', at.size.pageRows))
    },
  },
  {
    name: 'Read a published feed',
    input: ({ pageRows }) => many(pageRows, 'articles'),
    async command(at) {
      await at.profile.json('config', 'set', 'publish', 'true')
      const server = at.profile.spawn('serve')
      try {
        await until(() => String(server.stdout.read()).includes('Weir is running'), 'the server')
        await readPublished(at)
      } finally {
        await stopProcess(server)
      }
    },
    async window(at) {
      await at.profile.json('config', 'set', 'publish', 'true')
      await readPublished(at)
    },
  },
  {
    name: 'Add a pipe filter',
    input: ({ piped }) => many(piped, 'entries'),
    async command(at) {
      await at.profile.json('feed', 'add', at.site.url('/piped'))
      await printed(at, 'pipe', 'add', at.filter, '--feed', 'Piped')
      assert.equal(await countOf(at, 'article', 'list', '--feed', 'Piped', '--filter', 'FILTERED'), at.size.piped)
    },
    async window(at) {
      const { page } = at
      await at.profile.json('feed', 'add', at.site.url('/piped'))
      await runCommand(page, 'Filter Feeds')
      await page.keyboard.type('Piped')
      await page.getByRole('option', { name: /^Piped/ }).click()
      await shown(page, gridOf('Articles', at.size.piped), 'TEAM2000')
      await page.keyboard.press('F2')
      await page.getByText('Pipe filters').click()
      await button(page, 'Add a filter').click()
      await page.getByLabel('Program').fill(at.filter)
      await timeUntil(at, () => button(page, 'Save').click(), gridOf('Articles', at.size.piped), 'FILTERED')
      assert.equal(await countOf(at, 'article', 'list', '--feed', 'Piped', '--filter', 'FILTERED'), at.size.piped)
    },
  },
  {
    name: 'Import OPML',
    input: ({ imported }) => many(imported, 'feeds'),
    async command(at) {
      const before = await countOf(at, 'feed', 'list')
      await printed(at, 'import', 'opml', at.opml)
      assert.equal(await countOf(at, 'feed', 'list'), before + at.size.imported)
    },
    page(at) {
      at.page.once('filechooser', (chooser) => chooser.setFiles(at.opml))
      return importInDialog(at)
    },
    window: (at) => answerChooser(at, at.opml).then(() => importInDialog(at)),
  },
]
