import { expect, onTestFinished, test } from 'vitest'
import { makeProfile } from '../e2e/support/profile'

test('the command reads a number as it was meant, or asks', async () => {
  const profile = await makeProfile()
  onTestFinished(profile.close)
  expect(await profile.json('config', 'set', 'downloadLimit', '1,000')).toBe(1000)
  expect(await profile.json('config', 'set', 'seedRatio', '1,5')).toBe(1.5)
  expect(await profile.json('config', 'set', 'seedRatio', 'none')).toBe(null)
  const rule = await profile.json('rule', 'add', 'Moss', '--seed-minutes', '1,440', '--min-size', '1,000MB')
  expect(rule).toMatchObject({ seedMinutes: 1440, minSize: 1000 * 2 ** 20 })

  for (const [words, question] of [
    ['rule edit Moss --min-size 700', 'Add a unit, such as 700 MB'],
    ['rule edit Moss --seed-ratio 1,500', 'Type 1500 or 1.5'],
    ['config set uploadLimit 1.000', 'Type 1000 or 1'],
  ])
    expect(await profile.weir(...words.split(' '))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(question),
    })
})
