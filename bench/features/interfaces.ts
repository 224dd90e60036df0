import type { Page } from '@playwright/test'
import { launchApp } from '../../e2e/support/app'
import { stopProcess } from '../../e2e/support/stop-process'
import { DESKTOP, launchChromium, PASSWORD, signIn, webUrlOf } from '../../e2e/support/web'
import { type AtCommand, type Feature, gridOf, openTab, shown } from './feature'

const ACTION_DEADLINE_MS = 30_000

/** One way of using Weir, opened on a profile. */
export interface Opened {
  /** Undefined if the feature does not exist here. */
  wayOf(feature: Feature): (() => Promise<unknown>) | undefined
  close(): Promise<unknown>
}

async function showArticles(page: Page, { titles }: AtCommand): Promise<void> {
  page.setDefaultTimeout(ACTION_DEADLINE_MS)
  await openTab(page, 'RSS')
  await shown(page, gridOf('Articles', titles.length), titles[0])
}

/** Every feature begins at the unfiltered articles, with no dialog open. */
async function fromArticles(page: Page, work: () => Promise<unknown>): Promise<void> {
  if ((await page.locator('dialog[open]').count()) > 0) await page.keyboard.press('Escape')
  await openTab(page, 'RSS')
  const filter = page.locator('[aria-label="Filter articles"]')
  await filter.fill('')
  await filter.blur()
  await work()
}

/** Opening the window or the browser is timed too, until the articles are listed. */
export const INTERFACES: Record<string, (at: AtCommand) => Promise<Opened>> = {
  '`weir`': async (at) => ({ wayOf: ({ command }) => command && (() => command(at)), close: async () => {} }),

  async Window(at) {
    const launched = await at.time(() => launchApp(at.profile))
    await at.time(() => showArticles(launched.page, at))
    return {
      wayOf({ page, window: way = page }) {
        return way && (() => fromArticles(launched.page, () => way({ ...at, ...launched })))
      },
      close: launched.close,
    }
  },

  async Browser(at) {
    process.env.WEIR_WEB_PASSWORD = PASSWORD
    const server = at.profile.spawn('serve', '--web', '0')
    const [url, browser] = await Promise.all([webUrlOf(server), launchChromium()])
    const page = await browser.newPage(DESKTOP)
    await at.time(async () => showArticles(await signIn(page, url), at))
    return {
      wayOf: ({ page: way }) => way && (() => fromArticles(page, () => way({ ...at, page }))),
      close: () => browser.close().finally(() => stopProcess(server)),
    }
  },
}
