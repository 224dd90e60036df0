import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

const MAX_NAME_BYTES = 240

export function expandHome(path: string): string {
  return /^~([\\/]|$)/.test(path) ? join(homedir(), path.slice(1)) : path
}

export function resolveConfigDir(chosen?: string): string {
  return resolve(expandHome(chosen || process.env.WEIR_CONFIG_DIR || envPaths('weir', { suffix: '' }).config))
}

/** As much of the text as fits in so many bytes of UTF-8, without half a character. */
export function cutToBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read)
}

function shorten(name: string): string {
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return name
  const extension = /\.\w{1,8}$/.exec(name)?.[0] ?? ''
  return cutToBytes(name, MAX_NAME_BYTES - extension.length) + extension
}

/** Untrusted text as one file or folder name that this platform accepts. */
export function safeName(text: string, platform: NodeJS.Platform = process.platform): string {
  const name = shorten(text.replace(/[/\\\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '_'))
  if (platform !== 'win32') return /^\.{0,2}$/.test(name) ? '_' : name
  const allowed = name.replace(/[<>:"|?*]/g, '_').replace(/[. ]+$/, '') || '_'
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(allowed) ? `_${allowed}` : allowed
}

/** A name that every platform accepts: Windows has the strictest rules. */
export function portableName(text: string): string {
  return safeName(text.replace(/\s*:\s*/g, ' - ').replace(/^[. ]+/, ''), 'win32')
}
