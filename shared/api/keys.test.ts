import { expect, test } from 'vitest'
import { commandIds, commands } from './commands'
import { belongsToTyping, nameKeyPress, showKeys } from './keys'

const PLAIN = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false }

test('Mod is Cmd on macOS and Ctrl elsewhere', () => {
  const r = { ...PLAIN, key: 'r', code: 'KeyR' }
  expect(nameKeyPress({ ...r, metaKey: true }, true)).toBe('Mod+R')
  expect(nameKeyPress({ ...r, ctrlKey: true }, true)).toBeNull()
  expect(nameKeyPress({ ...r, ctrlKey: true }, false)).toBe('Mod+R')
  expect(nameKeyPress({ ...r, metaKey: true }, false)).toBeNull()
  expect(nameKeyPress({ ...PLAIN, key: 'Backspace', code: 'Backspace' }, true)).toBe('Delete')
  expect([showKeys('Mod+Shift+P', true), showKeys('Mod+Shift+P', false)]).toEqual(['⌘⇧P', 'Ctrl+Shift+P'])
})

test('other layouts and Caps Lock reach the same commands', () => {
  expect(nameKeyPress({ ...PLAIN, key: 'ь', code: 'KeyM' }, false)).toBe('M')
  expect(nameKeyPress({ ...PLAIN, key: 'M', code: 'KeyM' }, false)).toBe('M')
  expect(nameKeyPress({ ...PLAIN, key: '"', code: 'Digit3', ctrlKey: true }, false)).toBe('Mod+3')
})

test('a text field keeps letters, Delete and Copy', () => {
  const keys = ['N', 'Shift+M', 'Delete', 'Mod+C', 'F5', 'Shift+F5', 'Mod+R', 'Escape']
  expect(keys.filter(belongsToTyping)).toEqual(['N', 'Shift+M', 'Delete', 'Mod+C'])
})

test.each(['rss', 'transfers'])('no key has two commands in the %s view', (view) => {
  const keys = commandIds.flatMap((id) => ((commands[id].view ?? view) === view && commands[id].keys) || [])
  expect(keys).toEqual([...new Set(keys)])
})
