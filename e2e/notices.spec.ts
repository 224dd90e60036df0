import { rss } from './support/feed-xml'
import { expect, test } from './support/fixtures'
import { startInbox } from './support/inbox'
import { button, callerOf } from './support/window'

test('a target is added and tested, and an expired login reaches it and the status bar', async ({ site, launch }) => {
  const inbox = await startInbox()
  try {
    const { page } = await launch()
    const [dialog, call] = [page.getByRole('dialog'), callerOf(page)]
    await page.keyboard.press('ControlOrMeta+,')
    await page.getByRole('listbox', { name: 'Settings' }).getByRole('option', { name: 'Notices' }).click()
    await button(page, 'Add target…').click()
    await dialog.getByLabel('Name', { exact: true }).fill('Phone')
    await dialog.getByLabel('Address').fill(inbox.url('/quiet-topic'))
    await dialog.getByLabel('Added', { exact: true }).uncheck()
    await button(dialog, 'Test').click()
    await expect(dialog.getByRole('status')).toContainText('was sent')
    await button(dialog, 'Add').click()
    await button(page, 'Edit Phone').click()
    await dialog.getByLabel('Matched').uncheck()
    await button(dialog, 'Save').click()
    const targets = page.getByRole('list', { name: 'Targets' })
    await expect(targets).toContainText('Finished · Failed · Needs you')
    await expect(targets).not.toContainText('quiet-topic')

    site.serve('/feed.xml', rss('Tracker', []))
    await call('feeds.add', { feed: { url: site.url('/feed.xml') } })
    site.serve('/feed.xml', (_, response) => response.writeHead(401).end())
    await call('feeds.refresh', {})
    await expect(button(page, '1 thing needs you')).toBeVisible()
    await button(page, '1 thing needs you').click()
    await dialog.getByRole('button', { name: /Feed Tracker needs a new login/ }).click()
    await expect(page.getByRole('option', { name: /Tracker/, selected: true })).toBeVisible()
    await expect
      .poll(() => inbox.taken.at(-1)?.body, { timeout: 30_000 })
      .toMatchObject({ topic: 'quiet-topic', message: expect.stringContaining('needs a new login') })

    site.serve('/feed.xml', rss('Tracker', []))
    await call('feeds.refresh', {})
    await expect(button(page, '1 thing needs you')).toBeHidden()
  } finally {
    await inbox.close()
  }
})
