import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

const TICKS_A_SECOND = 100

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN
}

export async function medianOf(runs: number, measure: () => Promise<number>): Promise<number> {
  const values: number[] = []
  for (let run = 0; run < runs; run++) values.push(await measure())
  return percentile(values, 0.5)
}

export async function poll(isDone: () => Promise<boolean>, everyMs = 20): Promise<void> {
  for (const deadline = performance.now() + 900_000; !(await isDone()); await sleep(everyMs)) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${isDone}`)
  }
}

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    // The process has ended meanwhile.
    return ''
  }
}

const statOf = (pid: number): string[] => read(`/proc/${pid}/stat`).split(') ')[1]?.split(' ') ?? []

function family(pid: number): number[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean)
  const below = (parent: number): number[] =>
    all.filter((other) => Number(statOf(other)[1]) === parent).flatMap((child) => [child, ...below(child)])
  return [pid, ...below(pid)]
}

/** A figure from one of the kernel's files, summed over the process and its children. */
function totalOf(pid: number, file: string, field: string): number {
  const figureOf = (one: number): number =>
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(read(`/proc/${one}/${file}`))?.[1] ?? 0)
  return family(pid).reduce((sum, one) => sum + figureOf(one), 0)
}

/** Gives a function that tells the most MiB that it has held since, by the kernel's own record. */
export function watchPeak(pid: number): () => number {
  for (const one of family(pid)) writeFileSync(`/proc/${one}/clear_refs`, '5')
  return () => totalOf(pid, 'status', 'VmHWM') / 1024
}

/** The bytes that it has written so far, to files and sockets. */
export function bytesWrittenBy(pid: number): number {
  return totalOf(pid, 'io', 'wchar')
}

/** In MiB, with its children. `Pss` counts a page that they share once. */
export function memoryOf(pid: number, kind: 'Rss' | 'Pss' = 'Rss'): number {
  return totalOf(pid, 'smaps_rollup', kind) / 1024
}

/** CPU seconds used so far, with its children. */
function cpuOf(pid: number): number {
  return (
    family(pid)
      .map(statOf)
      .reduce((sum, stat) => sum + Number(stat[11] ?? 0) + Number(stat[12] ?? 0), 0) / TICKS_A_SECOND
  )
}

/** The share of one core that it uses when left alone for ten seconds. */
export async function idleCpuOf(pid: number): Promise<number> {
  const before = cpuOf(pid)
  await sleep(10_000)
  return (cpuOf(pid) - before) / 10
}

/** Waits for a second of rest, and gives the moment at which it was last busy. */
export async function lastBusy(pid: number): Promise<number> {
  let [cpu, at] = [cpuOf(pid), performance.now()]
  while (performance.now() - at < 1000) {
    await sleep(50)
    const now = cpuOf(pid)
    if (now - cpu > 0.05) [cpu, at] = [now, performance.now()]
  }
  return at
}
