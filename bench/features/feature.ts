import assert from 'node:assert/strict'
import type { Page } from '@playwright/test'
import type { LaunchedApp } from '../../e2e/support/app'
import type { Profile } from '../../e2e/support/profile'
import type { Size } from './inputs'
import type { Scene } from './scene'

const DEADLINE_MS = 60_000

export interface AtCommand extends Scene {
  profile: Profile
  /** Times what the user waits for. The rest of a feature sets it up, or checks it. */
  time<Result>(work: () => Promise<Result>): Promise<Result>
}

export interface AtPage extends AtCommand {
  page: Page
}

/** Each way throws unless the work was really done. */
export interface Feature {
  name: string
  input(size: Size): string
  command?(at: AtCommand): Promise<unknown>
  /** In the window and in the browser. */
  page?(at: AtPage): Promise<unknown>
  window?(at: AtPage & LaunchedApp): Promise<unknown>
}

export const many = (count: number, things: string): string => `${count.toLocaleString('en')} ${things}`
export const allArticles = ({ feeds, articles }: Size): string => many(feeds * articles, 'articles')

/** Times the command, and gives what it prints for a person. */
export async function printed({ profile, time }: AtCommand, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await time(() => profile.weir(...args))
  assert.equal(code, 0, stderr)
  return stdout
}

export function assertRows(table: string, count: number): void {
  assert.equal(table.trim().split('\n').length - 1, count)
}

/** Resolves at the first frame in which such an element has this text. Playwright's own waits look too seldom. */
export function shown(page: Page, selector: string, text = ''): Promise<void> {
  return page.evaluate(
    async ([selector, text, deadline]) => {
      for (const end = performance.now() + deadline; performance.now() < end; await new Promise(requestAnimationFrame))
        for (const one of document.querySelectorAll(selector))
          if (one.checkVisibility() && one.textContent?.includes(text)) return
      throw new Error(`No ${selector} came to show “${text}”`)
    },
    [selector, text, DEADLINE_MS] as const,
  )
}

/** Times an action until its result is shown. */
export function timeUntil(at: AtPage, act: () => Promise<unknown>, selector: string, text = ''): Promise<void> {
  return at.time(() => act().then(() => shown(at.page, selector, text)))
}

/** A grid with this many rows below its heading. */
export const gridOf = (name: string, rows: number): string =>
  `[role=grid][aria-label="${name}"][aria-rowcount="${rows + 1}"]`

export async function runCommand(page: Page, label: string): Promise<void> {
  await page.keyboard.press('Control+k')
  await page.keyboard.type(label)
  await page.keyboard.press('Enter')
}

export function openTab(page: Page, name: string): Promise<void> {
  return page.locator('nav[aria-label=Views] button', { hasText: name }).click()
}
