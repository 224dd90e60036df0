import { readdirSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

/** Test support that starts Weir, a server or a peer. The rest only builds feeds and torrents in memory. */
const STARTS_REAL_PARTS = /from '[./]+(e2e\/)?support\/(?!feed-xml'|torrent'|until')/

function quickTests(): string[] {
  return ['shared', 'core', 'cli', 'electron']
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.test.ts') && !STARTS_REAL_PARTS.test(readFileSync(file, 'utf8')))
    .map((file) => file.replaceAll('\\', '/'))
}

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'quick' ? quickTests() : ['**/*.test.ts'],
    // Most of the time is spent waiting for real peers and servers, so even two cores can run several files at once.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    execArgv: ['--max-old-space-size=1024'],
  },
}))
