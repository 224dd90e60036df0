import { isRoot } from '../../scripts/setup/commands'

/** Arguments for `unshare` that run a command in a network of its own: loopback, with `address` on it if given. */
export function inOwnNetwork(command: string[], address?: string): string[] {
  const steps = ['ip link set lo up', ...(address ? [`ip address add ${address}/32 dev lo`] : [])]
  const setUp = steps.map((step) => `PATH="$PATH:/usr/sbin" ${step}`).join(' && ')
  return [isRoot ? '-n' : '-rn', 'sh', '-c', `${setUp} && exec "$@"`, 'sh', ...command]
}
