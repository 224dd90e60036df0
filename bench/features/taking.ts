import assert from 'node:assert/strict'
import { assertRows, type Feature, gridOf, many, openTab, printed, runCommand, timeUntil } from './feature'
import { showName } from './inputs'

export const TAKING: Feature[] = [
  {
    name: 'History',
    input: ({ takes }) => many(takes, 'takes'),
    command: async (at) => assertRows(await printed(at, 'history', '--limit', `${at.size.takes}`), at.size.takes),
    page: (at) => timeUntil(at, () => openTab(at.page, 'History'), gridOf('History', at.size.takes)),
  },
  {
    name: 'List the rules',
    input: ({ rules }) => many(rules, 'rules'),
    command: async (at) => assertRows(await printed(at, 'rule', 'list'), at.size.rules),
    page: (at) => timeUntil(at, () => openTab(at.page, 'Rules'), gridOf('Rules', at.size.rules)),
  },
  {
    name: 'First preview over a library',
    input: ({ libraryFiles }) => many(libraryFiles, 'files'),
    command: async (at) =>
      assert.match(await printed(at, 'rule', 'test', '--must-contain', '720p', '--smart'), /library/),
    async page(at) {
      await runCommand(at.page, 'New Rule')
      await at.page.getByLabel('Must contain').fill('no such title')
      await at.page.getByLabel('Smart episode filter').check()
      await timeUntil(at, () => at.page.getByLabel('Must contain').fill('720p'), '.matches[aria-busy=false]', '720p')
      await at.page.getByRole('button', { name: 'Cancel' }).click()
    },
  },
  {
    name: 'List the shows',
    input: ({ shows, followed }) => `${many(shows, 'shows')}, ${followed} followed`,
    command: async (at) => assertRows(await printed(at, 'show', 'list'), at.size.shows),
    page: (at) => timeUntil(at, () => openTab(at.page, 'Shows'), '[role=grid][aria-label=Shows]', showName(0)),
  },
]
