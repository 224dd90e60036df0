import { expect, test } from 'vitest'
import { InputError, WeirError } from '../../shared/util/errors'
import { Channel } from './channel'

function join(answer) {
  const events = []
  const near = new Channel({ send: (message) => far.receive(message), onEvent: (event) => events.push(event) })
  const far = new Channel({ send: (message) => near.receive(message), answer })
  return { near, far, events }
}

test('replies find their calls in whatever order they come', async () => {
  const finish = {}
  const { near } = join((name) => new Promise((resolve) => Object.assign(finish, { [name]: resolve })))
  const calls = Promise.all([near.call('first', null), near.call('second', null)])
  finish.second(2)
  finish.first(1)
  expect(await calls).toEqual([1, 2])
})

test('bad input is still bad input at the other end', async () => {
  const { near } = join(() => {
    throw new InputError('No such feed')
  })
  await expect(near.call('any', null)).rejects.toStrictEqual(new InputError('No such feed'))
})

test('events arrive until the channel is closed', () => {
  const { far, events } = join(() => {})
  far.emit('early')
  far.close(new WeirError('Gone'))
  far.emit('late')
  expect(events).toEqual(['early'])
})

test('closing fails the calls in flight and later ones', async () => {
  const { near } = join(() => new Promise(() => {}))
  const inFlight = near.call('any', null)
  near.close(new WeirError('Gone'))
  await expect(inFlight).rejects.toThrow('Gone')
  await expect(near.call('any', null)).rejects.toThrow('Gone')
})

test('an answer that cannot be sent fails its call', async () => {
  const near = new Channel({ send: (message) => far.receive(message) })
  const far = new Channel({ send: (message) => near.receive(structuredClone(message)), answer: () => Symbol() })
  await expect(near.call('any', null)).rejects.toThrow('could not be cloned')
})
