import fc from 'fast-check'
import { expect, test } from 'vitest'
import { noticeSchema, targetDraftSchema } from '../../../shared/model/notice'
import { tidyTarget } from './addresses'
import { batchSize, messageFor, plainText } from './messages'

const tidy = (fields) => tidyTarget(targetDraftSchema.parse({ name: 'n', ...fields }))
const noticeOf = (title) => noticeSchema.parse({ id: '1', event: 'added', title: plainText(title), time: '' })
const TARGETS = {
  discord: tidy({ type: 'discord', url: 'http://chat.test/api/webhooks/1/t' }),
  telegram: tidy({ type: 'telegram', url: 'http://chat.test', token: '1:a', chatId: '2' }),
  ntfy: tidy({ type: 'ntfy', url: 'http://chat.test/sub/topic' }),
}

test('whatever the titles, a message keeps to its service’s limit and has one line for each notice', () => {
  const title = fc
    .tuple(fc.string({ unit: fc.constantFrom(...'a*_\\"\n\0海😀<@'), maxLength: 8 }), fc.nat(400))
    .map(([text, times]) => text.repeat(times))
  const holds = fc.property(fc.array(title, { minLength: 1, maxLength: 30 }), (titles) => {
    const notices = titles.map(noticeOf)
    for (const [type, target] of Object.entries(TARGETS)) {
      const count = batchSize(type, notices)
      const { body } = messageFor(target, notices.slice(0, count))
      const text = body.content ?? body.text ?? body.message
      expect(text.split('\n')).toHaveLength(count)
      expect(text.isWellFormed()).toBe(true)
      expect(type === 'ntfy' ? Buffer.byteLength(text) : text.length).toBeLessThanOrEqual(
        type === 'discord' ? 2000 : 4096,
      )
      if (type === 'ntfy') expect(Buffer.byteLength(JSON.stringify(body))).toBeLessThan(8192)
    }
  })
  fc.assert(holds, { seed: 1, numRuns: 60 })
})

test('Discord shows a title as it is written', () => {
  const { body } = messageFor(TARGETS.discord, [noticeOf('[GRP] **a** [b](http://x.test) <@1> ||c||')])
  expect(body.content).toBe('Added: [GRP] \\*\\*a\\*\\* [b]\\(http://x.test) \\<@1> \\|\\|c\\|\\|')
})

test.each([
  [{ url: 'http://chat.test/bot1:a/sendMessage?chat_id=2' }],
  [{ url: 'http://chat.test/bot1:a/', chatId: '2' }],
  [{ url: 'http://chat.test', token: '1:a', chatId: '2' }],
])('Telegram’s token and chat may be in the address or beside it: %j', (fields) => {
  const target = tidy({ type: 'telegram', ...fields })
  expect(tidyTarget(target)).toEqual(target)
  expect(messageFor(target, [noticeOf('a')])).toMatchObject({
    url: 'http://chat.test/bot1:a/sendMessage',
    body: { chat_id: '2' },
  })
})

test.each([
  [{ type: 'webhook', url: 'file:///hook' }, 'must start with http'],
  [{ type: 'ntfy', url: 'http://chat.test/' }, 'ends with its topic'],
  [{ type: 'telegram', url: 'http://chat.test/bot1:a' }, 'needs a chat id'],
  [{ type: 'telegram', chatId: '2' }, 'needs the bot’s token'],
  [{ type: 'program', program: 'cp a b' }, 'arguments given apart'],
])('%j is refused', (fields, refusal) => {
  expect(() => tidy(fields)).toThrow(refusal)
})
