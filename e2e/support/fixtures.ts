import { test as base, expect } from '@playwright/test'
import { type LaunchedApp, launchApp } from './app'
import { makeProfile, type Profile } from './profile'
import { type Site, startSite } from './site'
import { type Swarm, startSwarm } from './swarm'

interface Fixtures {
  site: Site
  swarm: Swarm
  profile: Profile
  /** Opens the app on `profile`; close it and launch again for a restart. An error in the window fails the test. */
  launch(args?: string[]): Promise<LaunchedApp>
}

function closing<T extends { close(): Promise<void> }>(
  start: () => Promise<T>,
): (fixtures: object, use: (value: T) => Promise<void>) => Promise<void> {
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  return async ({}, use) => {
    const value = await start()
    await use(value)
    await value.close()
  }
}

export const test = base.extend<Fixtures>({
  site: closing(startSite),
  swarm: closing(startSwarm),
  profile: closing(makeProfile),
  launch: async ({ profile }, use) => {
    const launched: LaunchedApp[] = []
    await use(async (args) => {
      const app = await launchApp(profile, args)
      launched.push(app)
      return app
    })
    await Promise.all(launched.map((app) => app.close()))
    const errors = launched.flatMap((app) => [...app.errors])
    expect(errors, 'errors in the window').toEqual([])
  },
})

export { expect }
