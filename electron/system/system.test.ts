import { EventEmitter } from 'node:events'
import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { parse } from 'yaml'
import { APP_ID, autostartEntry, DESKTOP_NAME, handlerEntry, quoteForWindows, startsHidden } from './launching'
import { quitAtSessionEnd } from './session-end'

const { windows } = vi.hoisted(() => ({ windows: [] }))
// Only Windows sends these events, so a stand-in for Electron does.
vi.mock('electron', async () => {
  const { EventEmitter } = await import('node:events')
  class BaseWindow extends EventEmitter {
    static getAllWindows = () => windows
    constructor() {
      super()
      windows.push(this)
    }
  }
  return { BaseWindow, app: Object.assign(new EventEmitter(), { quit: vi.fn() }) }
})

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')

test('the app goes by the names that its installers give it', () => {
  const config = parse(read('electron-builder.yml'))
  expect([config.appId, config.linux.syncDesktopName]).toEqual([APP_ID, true])
  expect(JSON.parse(read('package.json')).desktopName).toBe(DESKTOP_NAME)
})

test.each([
  ['darwin', [], true, true],
  ['darwin', [], false, false],
  ['darwin', ['--hidden'], false, true],
  ['win32', ['--hidden'], false, true],
  ['linux', [], true, false],
])('on %s with %j, opened at login: %s, starts hidden: %s', (platform, argv, atLogin, expected) => {
  expect(startsHidden(platform, argv, () => atLogin)).toBe(expected)
})

test.each([
  ['--hidden', '--hidden'],
  ['--config-dir=C:\\Users\\A B\\Weir', '"--config-dir=C:\\Users\\A B\\Weir"'],
  ['\\\\nas\\my share\\', '"\\\\nas\\my share\\\\"'],
])('%s stays one argument on Windows', (argument, quoted) => expect(quoteForWindows(argument)).toBe(quoted))

test('a path cannot break out of a desktop entry’s command', () => {
  expect(autostartEntry(['/opt/My Apps/weir', '--config-dir=/a/100%/$x"\nIcon=y'])).toContain(
    '\nExec="/opt/My Apps/weir" "--config-dir=/a/100%%/\\\\$x\\\\"\\nIcon=y"\n',
  )
  expect(handlerEntry(['/opt/weir', '--config-dir=/a'], '/i.png')).toContain('\nExec=/opt/weir "--config-dir=/a" %U\n')
})

test('Windows is asked to wait while Weir quits, with or without a window on screen', async () => {
  const { app } = await import('electron')
  for (const platform of ['linux', 'darwin']) quitAtSessionEnd(platform)
  expect(windows).toEqual([])
  quitAtSessionEnd('win32')
  const opened = new EventEmitter()
  app.emit('browser-window-created', {}, opened)
  const preventDefault = vi.fn()
  for (const window of [...windows, opened]) window.emit('query-session-end', { preventDefault })
  expect(preventDefault).toHaveBeenCalledTimes(2)
  windows[0].emit('session-end')
  expect(app.quit).toHaveBeenCalledTimes(3)
})
