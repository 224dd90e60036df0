import { bridge } from '../app/bridge'

/** A path, or a sentence with one, as people write it: the home folder is `~`, which every folder field reads back. */
export function withTilde(text: string): string {
  if (bridge.home.length < 2) return text
  return ` ${text}/`.replaceAll(` ${bridge.home}/`, ' ~/').slice(1, -1)
}
