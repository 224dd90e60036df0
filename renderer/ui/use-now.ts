import { useEffect, useState } from 'react'

const TICK_MS = 20_000

/** The time, for a component that says how long until or since something. */
export function useNow(): number {
  const [, setTicks] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), TICK_MS)
    return () => clearInterval(timer)
  }, [])
  return Date.now()
}
