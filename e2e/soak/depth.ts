/** `npm run soak` runs the long form; `npm test` runs the short one. */
export const isFull = process.env.WEIR_SOAK === 'full'
const seed = Number(process.env.WEIR_SEED ?? 9)

/** Numbers from 0 up to 1, the same for the same seed. */
export function dice(start = seed): () => number {
  let state = start
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return state / 2 ** 32
  }
}
