import { messageOf } from '../../../../../shared/util/errors'

/** Asks the router, by NAT-PMP or UPnP, to pass the port on. Gives the function that takes it back. */
export async function forwardPort(port: number, log: (message: string) => void): Promise<() => Promise<void>> {
  const { default: NatApi } = await import('@silentbot1/nat-api')
  const router = new NatApi({ enablePMP: true, enableUPNP: true, description: 'Weir' })
  for (const protocol of ['TCP', 'UDP'] as const) {
    router
      .map({ publicPort: port, privatePort: port, protocol })
      .catch((error) => log(`The router did not forward port ${port}: ${messageOf(error)}`))
  }
  return async () => void (await router.destroy().catch(() => {}))
}
