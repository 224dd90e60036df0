import { run, SetupError } from './commands.js'

const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)

export function requireDisplay() {
  if (hasDisplay) return
  throw new SetupError(
    'There is no display to open a window on. `weir serve` runs Weir without one:\n\n  node dist/weir.js serve\n',
  )
}

/**
 * Runs Node on the user's display, or on a virtual one where there is none.
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export function runNodeWithDisplay(args) {
  if (hasDisplay) return run(process.execPath, args)
  return run('xvfb-run', ['--auto-servernum', '--server-args=-screen 0 1920x1200x24', process.execPath, ...args])
}
