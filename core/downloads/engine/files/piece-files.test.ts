import { mkdtemp, open, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { bytes } from '../../../../e2e/support/torrent'
import { PieceSet } from '../pieces'
import { pieceCount, pieceSize } from './layout'
import { FileDisturbed, PieceFiles } from './piece-files'
import { stampAt } from './stamps'

/** `onDisk` is what each file holds at first, or null for one that has no place. */
async function setUp(sizes, pieceLength, onDisk = sizes.map(() => Buffer.alloc(0))) {
  const dir = await mkdtemp(join(tmpdir(), 'weir-'))
  onTestFinished(() => rm(dir, { recursive: true }))
  const spans = []
  let length = 0
  for (const [index, size] of sizes.entries()) {
    const path = onDisk[index] && join(dir, String(index))
    if (path) await writeFile(path, onDisk[index])
    spans.push({ offset: length, size, path, stamp: path && (await stampAt(path)), readOnly: false })
    length += size
  }
  const pieces = [...Array(pieceCount({ length, pieceLength })).keys()]
  const layout = { length, pieceLength, spans, partsPath: join(dir, 'parts'), partSlots: pieces }
  const content = bytes(length, 'content')
  const dataOf = (piece) => content.subarray(piece * pieceLength, (piece + 1) * pieceLength)
  return { files: new PieceFiles(layout, null), layout, pieces, content, dataOf }
}

async function spyOnFlush() {
  const handle = await open(import.meta.filename)
  await handle.close()
  const flush = vi.spyOn(Object.getPrototypeOf(handle), 'sync')
  onTestFinished(() => flush.mockRestore())
  return flush
}

test('pieces written in any order give the files, and read back, whichever files have a place', async () => {
  const file = fc.record({ size: fc.integer({ min: 0, max: 200 }), isPlaced: fc.boolean() })
  await fc.assert(
    fc.asyncProperty(
      fc.array(file, { minLength: 1, maxLength: 8 }),
      fc.integer({ min: 16, max: 150 }),
      fc.nat(),
      async (listed, pieceLength, order) => {
        const onDisk = listed.map(({ isPlaced }) => (isPlaced ? Buffer.alloc(0) : null))
        const { files, layout, pieces, content, dataOf } = await setUp(
          listed.map(({ size }) => size),
          pieceLength,
          onDisk,
        )
        const shuffled = pieces.toSorted((a, b) => ((a * 7919 + order) % 13) - ((b * 7919 + order) % 13))
        await Promise.all(shuffled.map((piece) => files.write(piece, dataOf(piece))))
        for (const piece of pieces) expect(await files.read(piece, 0, pieceSize(layout, piece))).toEqual(dataOf(piece))
        for (const { path, offset, size } of layout.spans)
          if (path) expect(await readFile(path)).toEqual(content.subarray(offset, offset + size))
      },
    ),
    { seed: 12, numRuns: 60 },
  )
})

test('a write fills zeros and finishes a torn piece, but changes no other byte', async () => {
  const [right, mine] = [bytes(200, 'content'), Buffer.from('mine')]
  const found = Buffer.concat([right.subarray(0, 40), Buffer.alloc(100), mine])
  const { files, layout, dataOf } = await setUp([200], 100, [found])
  await files.write(0, dataOf(0))
  await expect(files.write(1, dataOf(1))).rejects.toMatchObject({ differing: 0 })
  expect(await readFile(layout.spans[0].path)).toEqual(Buffer.concat([dataOf(0), Buffer.alloc(40), mine]))
})

test('a file that someone else has written to is neither written nor served', async () => {
  const { files, layout, dataOf } = await setUp([200], 100)
  await files.write(0, dataOf(0))
  await writeFile(layout.spans[0].path, Buffer.alloc(101))
  await expect(files.write(1, dataOf(1))).rejects.toThrow(FileDisturbed)
  await expect(files.read(0, 0, 100)).rejects.toThrow(FileDisturbed)
})

test('a checkpoint vouches only for what was written before its flush, and only after it', async () => {
  const { files, dataOf } = await setUp([200], 100)
  const flush = await spyOnFlush()
  let endFlush
  flush.mockImplementationOnce(() => new Promise((resolve) => (endFlush = resolve)))
  await files.write(0, dataOf(0))
  const onCheckpoint = vi.fn()
  const first = files.checkpoint().then(onCheckpoint)
  await vi.waitUntil(() => endFlush)
  await files.write(1, dataOf(1))
  expect(onCheckpoint).not.toHaveBeenCalled()
  endFlush()
  await first
  const held = new PieceSet(2, onCheckpoint.mock.calls[0][0].bitfield)
  expect([held.has(0), held.has(1)]).toEqual([true, false])
})

test('after a flush has failed nothing more is vouched for', async () => {
  const { files, dataOf } = await setUp([200], 100)
  const flush = await spyOnFlush()
  flush.mockRejectedValueOnce(Object.assign(new Error(), { code: 'EIO' }))
  await files.write(0, dataOf(0))
  await expect(files.checkpoint()).rejects.toThrow(/the disk reports an error/)
  await files.write(1, dataOf(1))
  expect(await files.checkpoint()).toBeNull()
})
