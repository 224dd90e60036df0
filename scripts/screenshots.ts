import { once } from 'node:events'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { launchApp } from '../e2e/support/app'
import { makeProfile, type Profile } from '../e2e/support/profile'
import { startSite } from '../e2e/support/site'
import { startSwarm } from '../e2e/support/swarm'
import { launchChromium, PASSWORD, PHONE, signIn } from '../e2e/support/web'
import { NEW_EPISODE } from './demo/feeds'
import { stageDemo } from './demo/stage'
import { projectDir } from './setup/commands'

const folder = join(projectDir, 'docs', 'images')
/** Not the usual port, which a Weir in daily use may hold. */
const PHONE_PORT = 18378

async function shoot(page: Page, name: string, colorScheme: 'light' | 'dark' = 'light'): Promise<void> {
  await page.emulateMedia({ colorScheme })
  await page.mouse.move(640, 0)
  await page.screenshot({ path: join(folder, `${name}.png`), animations: 'disabled' })
}

async function shootPhone(profile: Profile): Promise<void> {
  const setting = profile.spawn('web', 'password')
  setting.stdin.end(PASSWORD)
  await once(setting, 'exit')
  await profile.json('config', 'set', 'webPort', `${PHONE_PORT}`)
  await profile.json('config', 'set', 'web', 'true')
  const browser = await launchChromium()
  try {
    const page = await signIn(await browser.newPage(PHONE), `http://127.0.0.1:${PHONE_PORT}/`)
    await page.getByRole('navigation').getByRole('button', { name: 'Shows' }).tap()
    await page.getByRole('gridcell', { name: /^Driftwood.*episode 5/ }).waitFor()
    await shoot(page, 'phone')
  } finally {
    await browser.close()
  }
}

await mkdir(folder, { recursive: true })
const [profile, site, swarm] = await Promise.all([makeProfile(), startSite(), startSwarm()])
try {
  const stage = await stageDemo(profile, site, swarm)
  const { page, close } = await launchApp(profile)
  const article = (title: string | RegExp): ReturnType<Page['getByRole']> =>
    page.getByRole('row', { name: title }).first()
  try {
    await article(/netinst/).click()
    await page.keyboard.press('d')
    await article(/Lantern/).dblclick()
    await page.getByRole('group', { name: 'Files' }).waitFor()
    await shoot(page, 'add-dialog')
    await page.keyboard.press('Enter')
    await page.getByRole('img', { name: 'Downloaded' }).nth(1).waitFor()

    await stage.releaseEpisode()
    await article(NEW_EPISODE.title).click()
    await page.getByText(/[3-9]\d% · .* left/).waitFor()
    await shoot(page, 'rss-tab')

    await page.getByRole('button', { name: 'Show transfer' }).click()
    await page.getByRole('button', { name: 'Speed' }).click()
    await page.getByRole('img', { name: 'Speed graph' }).waitFor()
    await shoot(page, 'transfers', 'dark')

    await page.keyboard.press('ControlOrMeta+5')
    await stage.leaveGap()
    await page.getByRole('gridcell', { name: /^Driftwood.*episode 5: downloading [3-9]\d%/ }).click({ timeout: 40_000 })
    await page
      .getByRole('list', { name: 'Releases' })
      .getByText(/S01E05/)
      .first()
      .waitFor()
    await shoot(page, 'shows-tab')

    await page.keyboard.press('ControlOrMeta+,')
    await page.getByLabel('Refresh every').waitFor()
    await shoot(page, 'settings')

    await page.getByRole('button', { name: 'Rules', exact: true }).click()
    await page.getByRole('grid', { name: 'Rules' }).waitFor()
    await shoot(page, 'rules-tab')
    await page.getByRole('row', { name: /^\d+ Amber Harbor/ }).dblclick()
    await page.getByLabel('Must not contain').fill('german dubbed')
    await page.getByLabel('Episode filter', { exact: true }).fill('2x3-')
    await page.getByRole('button', { name: /Save and add/ }).click({ trial: true })
    await shoot(page, 'rule-dialog', 'dark')

    await shootPhone(profile)
  } finally {
    await close()
  }
} finally {
  await Promise.all([profile.close(), site.close(), swarm.close()])
}
