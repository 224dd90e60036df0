import { readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { build } from 'esbuild'
import { projectDir } from './setup/commands.js'

/** @type {import('esbuild').BuildOptions} */
const common = { absWorkingDir: projectDir, bundle: true, outdir: 'dist', logLevel: 'warning', minifyWhitespace: true }

/**
 * Empties the parts of WebTorrent that Weir replaces, as its own build for browsers does. None can then open a socket.
 * @type {import('esbuild').Plugin}
 */
const leaveOutOfWebTorrent = {
  name: 'left-out',
  setup({ onResolve, onLoad }) {
    const leftOut = JSON.parse(readFileSync(join(projectDir, 'core/engine/process/webtorrent/left-out.json'), 'utf8'))
    onResolve({ filter: /./ }, ({ path, importer }) =>
      leftOut.includes(path) && /node_modules[\\/](webtorrent|parse-torrent)[\\/]/.test(importer)
        ? { path, namespace: 'left-out' }
        : null,
    )
    onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: 'module.exports = {}' }))
  },
}

/**
 * Everything is bundled, WebTorrent too, so an installed Weir has no dependencies and no native modules.
 * @type {import('esbuild').BuildOptions}
 */
const node = {
  ...common,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  splitting: true,
  plugins: [leaveOutOfWebTorrent],
  // Optional native speed-ups, which their users do without.
  external: ['electron', 'utp-native', 'bufferutil', 'utf-8-validate', 'fs-native-extensions'],
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
}

await rm(new URL('../dist', import.meta.url), { recursive: true, force: true })
await Promise.all([
  build({
    ...node,
    entryPoints: {
      weir: 'cli/main.ts',
      main: 'electron/main.ts',
      worker: 'core/workers/worker.ts',
      engine: 'core/engine/process/main.ts',
    },
  }),
  // A sandboxed preload must be CommonJS.
  build({
    ...common,
    entryPoints: ['electron/preload.ts'],
    format: 'cjs',
    external: ['electron'],
    outExtension: { '.js': '.cjs' },
  }),
  build({
    ...common,
    entryPoints: ['renderer/main.tsx', 'renderer/index.html'],
    outdir: 'dist/renderer',
    target: 'chrome140',
    minify: true,
    loader: { '.html': 'copy' },
    define: { 'process.env.NODE_ENV': '"production"' },
  }),
])
