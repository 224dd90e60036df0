import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { makeProfile, type Profile } from '../../e2e/support/profile'
import { startSite } from '../../e2e/support/site'
import { stopProcess } from '../../e2e/support/stop-process'
import { startSwarm } from '../../e2e/support/swarm'
import { appCommand } from '../setup/prepare'
import { INDEX, MISSED_EPISODE, NEW_EPISODE, RULE, SHOW_FEED } from './feeds'
import { type Stage, stageDemo } from './stage'

const LOOK_AROUND_MS = 6000
const POLL_MS = 2000

const ending = new AbortController()
const { signal } = ending
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => ending.abort())

const opened: { close(): Promise<void> }[] = []
function closeAtExit<T extends { close(): Promise<void> }>(thing: T): T {
  opened.unshift(thing)
  return thing
}

function openApp(profile: Profile): void {
  const { executablePath, args, env } = appCommand()
  const app = spawn(executablePath, args, {
    env: { ...env, WEIR_CONFIG_DIR: profile.configDir },
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  // Chromium's chatter would bury the narration, so it is shown only if the app fails.
  let chatter = ''
  app.stderr.on('data', (chunk) => {
    chatter += chunk
  })
  app.on('exit', (code, killedBy) => {
    if (code !== 0 && !app.killed && killedBy !== 'SIGINT') {
      console.error(`${chatter}The app ended with ${killedBy ?? `status ${code}`}.`)
      process.exitCode = 1
    }
    ending.abort()
  })
  closeAtExit({ close: () => stopProcess(app) })
}

async function isComplete(profile: Profile, infoHash: string): Promise<boolean> {
  const transfers = await profile.json<{ infoHash: string; progress: number }[]>('transfer', 'list')
  return transfers.some((transfer) => transfer.infoHash === infoHash && transfer.progress === 1)
}

async function completion(profile: Profile, infoHash: string): Promise<void> {
  do await sleep(POLL_MS, undefined, { signal })
  while (!(await isComplete(profile, infoHash)))
}

async function narrate(profile: Profile, stage: Stage): Promise<void> {
  console.log(`\nThe rule "${RULE.name}" is waiting for titles that contain "${RULE.mustContain}".`)
  console.log(`Watch the RSS tab: in a few seconds ${SHOW_FEED.name} publishes a new episode.`)
  await sleep(LOOK_AROUND_MS, undefined, { signal })

  const infoHash = await stage.releaseEpisode()
  console.log(`\n${NEW_EPISODE.title} is out. The Transfers tab shows it arriving.`)
  await completion(profile, infoHash)

  console.log(`\nDownloaded to ${join(profile.downloadDir, NEW_EPISODE.title)}`)

  console.log(
    `\nNow open the Shows tab (Ctrl+5) and watch Driftwood Post. Episode 5 has left ${INDEX.name}'s feed unseen.`,
  )
  await sleep(LOOK_AROUND_MS, undefined, { signal })
  console.log('\nEpisode 6 is out, which shows the gap. Weir searches for episode 5 by itself.')
  await completion(profile, await stage.leaveGap())

  console.log(`\nThe gap is filled: ${MISSED_EPISODE.title} was found by a search, and has arrived.`)
  console.log(
    'Press L on an episode to follow its show, or try a rule: every article downloads, as a small file of random bytes.',
  )
  console.log('Quit the app or press Ctrl+C to end the demo and delete all it made.')
}

try {
  console.log('Starting invented feeds, a tracker and a seeder on this machine…')
  const site = closeAtExit(await startSite())
  const swarm = closeAtExit(await startSwarm({ seeder: 'webtorrent' }))
  const profile = closeAtExit(await makeProfile())
  const stage = await stageDemo(profile, site, swarm)
  signal.throwIfAborted()
  openApp(profile)
  await narrate(profile, stage)
  if (!signal.aborted) await once(signal, 'abort')
} catch (error) {
  // Quitting part-way interrupts whichever step was under way.
  if (!signal.aborted) throw error
} finally {
  for (const thing of opened) await thing.close()
}
