import { existsSync, readFileSync } from 'node:fs'
import { cp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { build } from 'esbuild'
import { projectDir } from './setup/commands.js'

/** @type {import('esbuild').BuildOptions} */
const common = { absWorkingDir: projectDir, bundle: true, outdir: 'dist', logLevel: 'warning', minifyWhitespace: true }

// An optional dependency of WebTorrent, which npm leaves out where it has no binary and cannot compile one.
const utpBinaries = new URL('../node_modules/utp-native/prebuilds', import.meta.url)
const hasUtp = existsSync(utpBinaries)

/**
 * Empties the parts of WebTorrent that Weir replaces, as its own build for browsers does. None can then open a socket.
 * @type {import('esbuild').Plugin}
 */
const leaveOutOfWebTorrent = {
  name: 'left-out',
  setup({ onResolve, onLoad }) {
    const leftOut = JSON.parse(
      readFileSync(join(projectDir, 'core/downloads/engine/process/webtorrent/left-out.json'), 'utf8'),
    )
    onResolve({ filter: /./ }, ({ path, importer }) =>
      leftOut.includes(path) && /node_modules[\\/](webtorrent|parse-torrent)[\\/]/.test(importer)
        ? { path, namespace: 'left-out' }
        : null,
    )
    onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: 'module.exports = {}' }))
  },
}

/**
 * Makes µTP's library load the binary for this platform from `dist/utp`. Where there is none, importing it fails.
 * @type {import('esbuild').Plugin}
 */
const shippedUtp = {
  name: 'shipped-utp',
  setup(bundler) {
    bundler.onLoad({ filter: /utp-native[\\/]lib[\\/]binding\.js$/ }, () => ({
      contents:
        "module.exports = require(['./utp', process.platform + '-' + process.arch, 'node.napi.node'].join('/'))",
    }))
  },
}

/**
 * Everything is bundled, WebTorrent too, so an installed Weir has no dependencies and needs no compiler.
 * @type {import('esbuild').BuildOptions}
 */
const node = {
  ...common,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  splitting: true,
  plugins: [leaveOutOfWebTorrent, shippedUtp],
  // Optional native speed-ups, which their users do without.
  external: [
    'electron',
    'bufferutil',
    'utf-8-validate',
    'fs-native-extensions',
    ...(hasUtp ? [] : ['utp-native', 'utp-native/*']),
  ],
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
}

await rm(new URL('../dist', import.meta.url), { recursive: true, force: true })
await Promise.all([
  hasUtp && cp(utpBinaries, new URL('../dist/utp', import.meta.url), { recursive: true }),
  build({
    ...node,
    entryPoints: {
      weir: 'cli/main.ts',
      main: 'electron/main.ts',
      core: 'electron/core-process/main.ts',
      worker: 'core/app/worker.ts',
      engine: 'core/downloads/engine/process/main.ts',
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
    entryPoints: ['renderer/main.tsx', 'renderer/index.html', 'renderer/icon.png', 'renderer/weir.webmanifest'],
    outdir: 'dist/renderer',
    target: ['chrome123', 'firefox128', 'safari17.5'],
    minify: true,
    loader: { '.html': 'copy', '.png': 'copy', '.webmanifest': 'copy' },
    define: { 'process.env.NODE_ENV': '"production"' },
  }),
])
