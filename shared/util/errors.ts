/** A failure whose message is a plain sentence for the user. */
export class WeirError extends Error {}

/** What was typed or passed is invalid. The command exits with 2 for these. */
export class InputError extends WeirError {}

/** A user's pattern or selector was stopped at its deadline, and would be again on the next page. */
export class RanAway extends WeirError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
