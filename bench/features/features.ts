import { cp } from 'node:fs/promises'
import { makeProfile } from '../../e2e/support/profile'
import { messageOf } from '../../shared/util/errors'
import { figure } from '../table'
import { type AtCommand, allArticles, type Feature } from './feature'
import { SIZES, type Size } from './inputs'
import { INTERFACES, type Opened } from './interfaces'
import { READING } from './reading'
import { makeScene, type Scene } from './scene'
import { SETTING_UP } from './setting-up'
import { TAKING } from './taking'

const OPENING: Feature = { name: 'Open, until articles are listed', input: allArticles }
const FEATURES = [...READING, ...TAKING, ...SETTING_UP]

type Column = Map<Feature, string>

async function measure(scene: Scene, open: (at: AtCommand) => Promise<Opened>): Promise<Column> {
  const [profile, column] = [await makeProfile(), new Map<Feature, string>()]
  let waited = 0
  async function time<Result>(work: () => Promise<Result>): Promise<Result> {
    const start = performance.now()
    return work().finally(() => (waited += (performance.now() - start) / 1000))
  }
  try {
    await cp(scene.original.configDir, profile.configDir, { recursive: true, preserveTimestamps: true })
    const opened = await open({ ...scene, profile, time })
    if (waited > 0) column.set(OPENING, figure(waited))
    for (const feature of FEATURES) {
      waited = 0
      await opened
        .wayOf(feature)?.()
        .then(
          () => column.set(feature, figure(waited)),
          (error) => {
            console.error(`${feature.name}, ${feature.input(scene.size)}: ${messageOf(error)}`)
            column.set(feature, 'failed')
            process.exitCode = 1
          },
        )
    }
    await opened.close()
    return column
  } finally {
    await profile.close()
  }
}

/** The seconds that a user waits for each feature, on a small and a large input, through each interface that has it. */
export async function timeFeatures(): Promise<void> {
  const measured: { size: Size; columns: Column[] }[] = []
  for (const size of Object.values(SIZES)) {
    const [scene, columns] = [await makeScene(size), [] as Column[]]
    try {
      for (const open of Object.values(INTERFACES)) columns.push(await measure(scene, open))
    } finally {
      await Promise.all([scene.site.close(), scene.original.close()])
    }
    measured.push({ size, columns })
  }
  const heading = ['Feature', 'Input', ...Object.keys(INTERFACES).map((name) => `${name} (s)`)]
  const rows = [OPENING, ...FEATURES].flatMap((feature) =>
    measured.map(({ size, columns }) => [
      feature.name,
      feature.input(size),
      ...columns.map((one) => one.get(feature) ?? ''),
    ]),
  )
  for (const row of [heading, heading.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`)
}
