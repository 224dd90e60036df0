import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import { type Connection, connectTo } from '../core/app/owner/connection'
import { ownerAddress } from '../core/app/owner/lock'
import { type LaunchedApp, launchApp } from '../e2e/support/app'
import type { Profile } from '../e2e/support/profile'
import { callerOf } from '../e2e/support/window'
import { type Course, REST_MS } from './contestant'
import { idleCpuOf, memoryOf, percentile, seconds } from './measure'

const TYPED_RULES = 5
const NEW_ARTICLES = 20

export interface WindowFigures {
  start: number
  keyToPaint: number
  memory: number
  idleCpu: number
  mainStall: number
  coreStall: number
  rendererStall: number
}

/** Seconds from the key going down to the frame after the one that shows its matches. */
async function press(page: Page, key: string): Promise<number> {
  const pending = await page.evaluateHandle(() => {
    const painted = new Promise<number>((resolve) => {
      const matches = document.querySelector('.matches') as Element
      let pressedAt = 0
      addEventListener('keydown', ({ timeStamp }) => (pressedAt = timeStamp), { once: true, capture: true })
      new MutationObserver((_, observer) => {
        if (!pressedAt || matches.getAttribute('aria-busy') === 'true') return
        observer.disconnect()
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressedAt)))
      }).observe(matches, { attributeFilter: ['aria-busy'] })
    })
    return { painted }
  })
  await page.keyboard.type(key)
  return (await pending.evaluate(({ painted }) => painted)) / 1000
}

async function typeRules(page: Page, { rules }: Course): Promise<number> {
  const times: number[] = []
  for (const { mustContain } of rules.filter(({ mustNotContain }) => mustNotContain).slice(0, TYPED_RULES)) {
    await page.keyboard.press('Control+Shift+N')
    await page.locator('.matches[aria-busy=false]').waitFor()
    await page.getByLabel('Must contain').focus()
    for (const key of mustContain) times.push(await press(page, key))
    await page.keyboard.press('Escape')
    await page.getByRole('button', { name: 'Discard', exact: true }).click()
  }
  return percentile(times, 0.95)
}

/** The longest that each side went without a turn, while every feed brought new articles and the list was scrolled. */
async function stalls(
  { app, page }: LaunchedApp,
  { workload }: Course,
  owner: Connection,
): Promise<[main: number, core: number, renderer: number]> {
  workload.advance(NEW_ARTICLES)
  const delay = await app.evaluateHandle(() => {
    const histogram = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay()
    histogram.enable()
    return histogram
  })
  const scrolling = await page.evaluateHandle(() => {
    const state = { longest: 0, last: performance.now(), timer: 0 }
    state.timer = window.setInterval(() => {
      state.longest = Math.max(state.longest, performance.now() - state.last)
      state.last = performance.now()
      document.querySelector('[role=grid]')?.scrollBy(0, 40)
    }, 16)
    return state
  })
  let [isDone, core] = [false, 0]
  const refreshed = callerOf(page)('feeds.refresh', {}).finally(() => (isDone = true))
  for (; !isDone; await sleep(50)) core = Math.max(core, await seconds(() => owner.call('log.list', { limit: 1 })))
  await refreshed
  const renderer = await scrolling.evaluate((state) => {
    clearInterval(state.timer)
    return state.longest
  })
  return [(await delay.evaluate(({ max }) => max)) / 1e9, core, renderer / 1000]
}

export async function measureWindow(profile: Profile, course: Course): Promise<WindowFigures> {
  const startedAt = performance.now()
  const launched = await launchApp(profile)
  try {
    const { page, app } = launched
    await page.locator('[role=grid] [aria-rowindex="2"]').waitFor({ timeout: 120_000 })
    const start = (performance.now() - startedAt) / 1000
    const keyToPaint = await typeRules(page, course)
    await sleep(REST_MS)
    const pid = app.process().pid as number
    const [memory, idleCpu] = [memoryOf(pid, 'Pss'), await idleCpuOf(pid)]
    await callerOf(page)('settings.set', { changes: { autoDownload: true, notifications: false } })
    const owner = (await connectTo(ownerAddress(profile.configDir))) as Connection
    const [mainStall, coreStall, rendererStall] = await stalls(launched, course, owner).finally(owner.close)
    return { start, keyToPaint, memory, idleCpu, mainStall, coreStall, rendererStall }
  } finally {
    await launched.close()
  }
}
