import type * as z from 'zod'
import { WeirError } from '../../../shared/util/errors'

export type Stored = Record<string, unknown>

/**
 * The steps from each format of a kind of file to the next; the first turns format 1 into 2. Their number is the
 * kind's version, so a format cannot change without a step. A step is never edited once it is released.
 */
export type Migrations<Content = Stored> = readonly ((older: Content) => Content)[]

export function versionAfter(migrations: readonly unknown[] = []): number {
  return migrations.length + 1
}

export function isStored(value: unknown): value is Stored {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export class NewerFormat extends WeirError {}

/** The format that a file or a journal's header names. A file written by hand may name none. */
export function versionOf(path: string, content: Stored, migrations?: readonly unknown[]): number {
  const version = typeof content.version === 'number' ? Math.max(content.version, 1) : 1
  if (version > versionAfter(migrations))
    throw new NewerFormat(`${path} was saved by a newer Weir (format ${version}). Upgrade Weir; the file is unchanged.`)
  return version
}

export function migrate<Content>(content: Content, from: number, migrations: Migrations<Content> = []): Content {
  return migrations.slice(from - 1).reduce((older, step) => step(older), content)
}

/** The first thing that a schema found wrong, with its place. */
export function describeMismatch({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ')
}
