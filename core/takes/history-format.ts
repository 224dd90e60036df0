import type { Migrations, Stored } from '../platform/storage/format'

/** In format 1 a hand-over's confirmation could be written after the refusal of its files, and so replace it. */
function dropLateConfirmations(lines: Stored[]): Stored[] {
  const refused = new Set<unknown>()
  return lines.filter(({ id, status }) => {
    if (status === 'refused') refused.add(id)
    return status !== 'added' || !refused.has(id)
  })
}

export const historyMigrations: Migrations<Stored[]> = [dropLateConfirmations]
