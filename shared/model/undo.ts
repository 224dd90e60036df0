import * as z from 'zod'

/** A change that can still be undone. */
export const undoableSchema = z.object({
  id: z.string().regex(/^\w+$/),
  time: z.iso.datetime(),
  /** What was done, such as "Removed 3 rules". */
  label: z.string(),
})
export type Undoable = z.infer<typeof undoableSchema>
