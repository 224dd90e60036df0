import { expect, test } from './support/fixtures'
import { callerOf } from './support/window'

test('an absent interface and a proxy are chosen in the settings, and the login is not shown again', async ({
  launch,
}) => {
  const { page } = await launch()
  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('listbox', { name: 'Settings' }).getByRole('option', { name: 'Network' }).click()
  const [name, proxy] = [page.getByLabel('Network interface'), page.getByLabel('SOCKS5 proxy')]
  await name.fill('absent0')
  await name.press('Enter')
  await expect(name).toHaveAccessibleDescription(/Not connected now/)
  await proxy.fill('proxy.test')
  await proxy.press('Enter')
  await expect(proxy).toHaveAccessibleDescription(/It must look like socks5:/)
  await proxy.fill('socks5://me:hunter2@proxy.test:1080')
  await proxy.press('Enter')
  await expect(proxy).toHaveValue('socks5://***@proxy.test:1080')
  expect(await callerOf(page)('settings.get', {})).toMatchObject({ networkInterface: 'absent0' })
})
