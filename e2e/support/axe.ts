import AxeBuilder from '@axe-core/playwright'
import { expect, type Page } from '@playwright/test'

/** Fails the test on any finding of axe, however slight, and lets it go on to the next screen. */
export async function expectAxeClean(page: Page, name: string): Promise<void> {
  // The legacy mode works in the page itself, where the usual one would open another over it.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
  const findings = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
  expect.soft(findings, name).toEqual([])
}
