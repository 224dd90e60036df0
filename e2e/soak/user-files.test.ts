import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { makeProfile } from '../support/profile'
import { startServe } from '../support/serve'
import { stopProcess } from '../support/stop-process'
import { bytes, startSwarm } from '../support/swarm'
import { until } from '../support/until'
import { dice, isFull } from './depth'

const STEPS = isFull ? 600 : 50
const MOST_TRANSFERS = 5

function read(path) {
  return fs.existsSync(path) ? fs.readFileSync(path) : null
}

function filesIn(folder) {
  return fs
    .readdirSync(folder, { recursive: true })
    .map((path) => join(folder, path))
    .filter((path) => fs.statSync(path, { throwIfNoEntry: false })?.isFile())
    .sort()
}

test(`in ${STEPS} steps of a user at work among the downloads, no byte of theirs changes and every state is true`, async () => {
  const [profile, swarm] = await Promise.all([makeProfile(), startSwarm()])
  const otherDisk = fs.mkdtempSync('/dev/shm/weir-')
  onTestFinished(async () => {
    await Promise.all([profile.close(), swarm.close()])
    fs.rmSync(otherDisk, { recursive: true, force: true })
  })
  const roll = dice()
  const below = (limit) => Math.floor(roll() * limit)
  const oneOf = (choices) => choices[below(choices.length)]
  const { downloadDir } = profile
  const [unplugged, desk] = [join(profile.dir, 'unplugged'), join(profile.dir, 'desk')]
  fs.mkdirSync(desk)
  await swarm.limitUpload(1_500_000)
  let served = await startServe(profile)
  const call = (name, input = {}) => served.call(name, input)

  /** By info-hash: the torrent, and what each of its files should hold. */
  const known = new Map()
  /** What the user wrote: bytes at a position, which are the whole file if `size` is given. */
  let writings = []
  const isWritten = (content, { data, position, size = content.length }) =>
    content.length === size && content.subarray(position, position + data.length).equals(data)
  const isAway = () => fs.existsSync(unplugged)
  const visibleFiles = () => [downloadDir, otherDisk].flatMap(filesIn)
  const forget = (path) => {
    const content = read(path)
    writings = writings.filter((writing) => !content || !isWritten(content, writing))
  }
  const ownBytes = (size) => bytes(size, `user ${roll()}`)

  async function kill() {
    await stopProcess(served.process, 'SIGKILL')
    served = await startServe(profile)
  }

  async function add({ torrent, infoHash }) {
    const source = join(desk, `${infoHash}.torrent`)
    fs.writeFileSync(source, torrent)
    const { id } = await call('offers.open', { from: { source } })
    await call('offers.accept', { id, placement: await call('offers.place', { choices: {} }) })
  }

  async function addNew() {
    const name = `Show ${known.size}`
    const video = (part) => bytes(300_000 + below(1_500_000), name + part)
    const pack = { 'a.mkv': video('a'), 'a.srt': bytes(1 + below(3000), name), 'sub/b.mkv': video('b') }
    const content = roll() < 0.5 ? pack : video('')
    const torrent = await swarm.seed(name, content)
    known.set(torrent.infoHash, { ...torrent, contents: content === pack ? Object.values(pack) : [content] })
    await add(torrent)
  }

  const onFile = {
    async edit(path) {
      const [data, position] = [ownBytes(24), below(Math.max(fs.statSync(path).size - 24, 1))]
      forget(path)
      // As an editor does, it saves in more than one go.
      for (let round = 0; round < 2; round++) {
        const file = fs.openSync(path, 'r+')
        fs.writeSync(file, data, 0, data.length, position)
        fs.closeSync(file)
        await sleep(15)
      }
      writings.push({ data, position })
    },
    replace(path) {
      const data = ownBytes(roll() < 0.5 ? Math.max(fs.statSync(path).size, 24) : 24 + below(100_000))
      forget(path)
      fs.writeFileSync(`${path}.new`, data)
      fs.renameSync(`${path}.new`, path)
      writings.push({ data, position: 0, size: data.length })
    },
    delete(path) {
      forget(path)
      fs.rmSync(path)
    },
    move: (path) => execFileSync('mv', [path, join(desk, `moved ${roll()}`)]),
    copyBack(path) {
      execFileSync('cp', [oneOf(['-a', '-r']), path, `${path}.copy`])
      fs.renameSync(`${path}.copy`, path)
    },
  }

  const onTransfer = {
    pause: (transfer) => call('transfers.pause', transfer),
    resume: (transfer) => call('transfers.resume', transfer),
    recheck: (transfer) => call('transfers.recheck', transfer),
    tick: (transfer) => call('transfers.chooseFiles', { ...transfer, [oneOf(['want', 'skip'])]: [below(3)] }),
    moveTransfer: (transfer) => call('transfers.move', { ...transfer, folder: oneOf([downloadDir, otherDisk]) }),
    async moveAndKill(transfer) {
      const folder = transfer.savePath === otherDisk ? downloadDir : otherDisk
      call('transfers.move', { ...transfer, folder }).catch(() => {})
      await sleep(below(60))
      await kill()
    },
    async remove(transfer) {
      const deleteFiles = roll() < 0.5
      const { deleted, stayed } = await call('transfers.remove', { ...transfer, deleteFiles })
      for (const path of deleted) expect(fs.existsSync(join(transfer.savePath, path)), path).toBe(false)
      for (const { path } of stayed) if (path) expect(fs.existsSync(join(transfer.savePath, path)), path).toBe(true)
      if (roll() < 0.6) await add(known.get(transfer.infoHash))
    },
  }

  function plugOrUnplug() {
    if (isAway()) return fs.renameSync(unplugged, downloadDir)
    if (filesIn(downloadDir).length === 0) return
    fs.renameSync(downloadDir, unplugged)
    fs.mkdirSync(downloadDir)
  }

  /** Throws while anything that Weir shows disagrees with the disk. */
  async function checkStates() {
    for (const transfer of await call('transfers.list')) {
      const { infoHash, name, state, progress, savePath, message } = transfer
      const { files } = await call('transfers.details', { infoHash })
      const about = `${name} (${state}, ${progress}, ${message})`
      expect(state, about).not.toMatch(/checking|moving/)
      if (isAway() && savePath === downloadDir) {
        expect(state, about).toMatch(
          files.every(({ fault, wanted }) => fault === 'missing' || !wanted)
            ? /waiting|paused|error/
            : /waiting|paused/,
        )
        continue
      }
      expect(state, about).not.toBe('waiting')
      if (state === 'error')
        expect(
          files.some(({ fault }) => fault),
          about,
        ).toBe(true)
      for (const [index, file] of files.entries()) {
        const [found, right] = [read(join(savePath, file.path)), known.get(infoHash).contents[index]]
        const rightBytes = found ? right.reduce((sum, byte, at) => sum + Number(found[at] === byte), 0) : 0
        const isRight = found?.equals(right) ?? false
        expect(Math.floor(file.progress * right.length), `${about} ${file.path}`).toBeLessThanOrEqual(rightBytes)
        if (file.progress === 1 || (progress === 1 && file.wanted)) expect(isRight, `${about} ${file.path}`).toBe(true)
        if (file.fault)
          expect([isRight, found === null], `${about} ${file.path}`).toEqual([false, file.fault === 'missing'])
      }
    }
    return true
  }

  function checkWritings() {
    const contents = [...visibleFiles(), ...[desk, ...(isAway() ? [unplugged] : [])].flatMap(filesIn)].map(read)
    expect(writings.filter((writing) => !contents.some((content) => content && isWritten(content, writing)))).toEqual(
      [],
    )
    if (isAway()) expect(fs.readdirSync(downloadDir)).toEqual([])
  }

  const story = []
  onTestFinished(({ task }) => void (task.result?.state === 'fail' && console.log(story.slice(-25).join('\n'))))
  for (let step = 0; step < STEPS; step++) {
    const transfers = await call('transfers.list')
    const [kind, path, transfer] = [roll(), oneOf(visibleFiles()), oneOf(transfers)]
    const [fileAction, transferAction] = [oneOf(Object.keys(onFile)), oneOf(Object.keys(onTransfer))]
    const take = (action, subject, act) => story.push(`${action} ${subject}`) && act()
    if (transfers.length < 2 || (kind < 0.15 && transfers.length < MOST_TRANSFERS))
      await take('add', known.size, addNew)
    else if (kind < (isAway() ? 0.4 : 0.22)) take('plug', isAway() ? 'in' : 'out', plugOrUnplug)
    else if (kind < 0.3) await take('kill', '', kill)
    else if (kind < 0.68 && path) await take(fileAction, path, () => onFile[fileAction](path))
    else {
      await take(transferAction, transfer.name, () => onTransfer[transferAction](transfer)).catch((error) =>
        expect(error.message).toMatch(/is not there|in the way|At least one|no file \d/),
      )
    }
    await sleep(below(150))
    await until(checkStates, `the states to agree with the disk after “${story.at(-1)}”`, 20_000)
    checkWritings()
  }

  if (isAway()) plugOrUnplug()
  await swarm.limitUpload(0)
  await until(checkStates, 'the folder to be noticed')
  for (const transfer of await call('transfers.list')) {
    const { files } = await call('transfers.details', transfer)
    for (const { path } of files) forget(join(transfer.savePath, path))
    await call('transfers.recheck', { ...transfer, repair: true })
    await call('transfers.resume', transfer)
  }
  await until(async () => (await call('transfers.list')).every(({ progress }) => progress === 1), 'every repair')
  await until(checkStates, 'the states to agree with the disk at the end')
  checkWritings()
  expect(visibleFiles().filter((path) => /\.weir-/.test(path))).toEqual([])
  expect(new Set(story.map((line) => line.split(' ')[0])).size, 'the steps to be of many kinds').toBeGreaterThan(9)
}, 3_600_000)
