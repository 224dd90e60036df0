import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Locator, Page } from '@playwright/test'
import type { Caller } from '../../shared/api/contract'
import type { Bridge, WindowCalls } from '../../shared/api/desktop'
import { fromReply } from '../../shared/api/reply'
import type { FeedView } from '../../shared/model/feed'
import { commandFor, type LaunchedApp } from './app'
import { type FeedItem, fakeMagnet, rss } from './feed-xml'
import type { Profile } from './profile'
import type { Site } from './site'

/** Sets a scene, or looks behind one, through the window's own bridge. */
export function callerOf(page: Page): Caller<WindowCalls> {
  return async (name, input) =>
    fromReply<never>(
      await page.evaluate(([name, input]) => (window as unknown as { weir: Bridge }).weir.call(name, input), [
        name,
        input,
      ] as [string, unknown]),
    )
}

/** Articles a minute apart, newest first, each with a magnet that nobody seeds. `from` numbers the first. */
export function articles(titles: string[], from = 0): FeedItem[] {
  const start = new Date().setHours(-1, 0, 0, 0)
  return titles.map((title, index) => ({
    title,
    guid: title,
    date: new Date(start - (from + index) * 60_000),
    torrent: `${fakeMagnet(from + index)}&dn=${encodeURIComponent(title)}`,
  }))
}

/** Serves a feed at `/<name>` and subscribes to it. */
export function subscribe(page: Page, site: Site, name: string, items: FeedItem[]): Promise<FeedView> {
  site.serve(`/${name}`, rss(name, items))
  return callerOf(page)('feeds.add', { feed: { url: site.url(`/${name}`) } })
}

export function rowsOf(page: Page, grid: string): Locator {
  return page.getByRole('grid', { name: grid }).getByRole('rowgroup').getByRole('row')
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole('button', { name, exact: true })
}

export async function chooseFromMenuBar({ app }: LaunchedApp, menu: string, label: string): Promise<void> {
  await app.evaluate(
    async ({ Menu }, names) => {
      const submenu = Menu.getApplicationMenu()?.items.find((item) => item.label === names.menu)?.submenu
      const item = submenu?.items.find((item) => item.label === names.label)
      if (!item) throw new Error(`The menu bar has no ${names.menu} → ${names.label}`)
      while (!item.enabled) await new Promise((later) => setTimeout(later, 20))
      item.click()
    },
    { menu, label },
  )
}

/** Starts the app a second time, as the operating system does for a magnet or a file. Resolves with its exit code. */
export async function startAgain(profile: Profile, ...sources: string[]): Promise<number> {
  const { executablePath, args, env } = commandFor(profile, sources)
  const [code] = await once(spawn(executablePath, args, { env, stdio: 'ignore' }), 'exit')
  return code
}

/** Stands in for the system's file chooser, which answers with these paths. */
export async function answerChooser({ app }: LaunchedApp, ...filePaths: string[]): Promise<void> {
  await app.evaluate(({ dialog }, filePaths) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths })
  }, filePaths)
}

/** Notes what the app hands to the browser and the file manager, and opens neither. */
export async function watchShell({ app }: LaunchedApp): Promise<() => Promise<string[]>> {
  const opened = await app.evaluateHandle(({ shell }) => {
    const opened: string[] = []
    shell.openExternal = async (url) => void opened.push(url)
    shell.showItemInFolder = (path) => void opened.push(path)
    return opened
  })
  return () => opened.jsonValue()
}
