import { InputError } from '../../../shared/util/errors'

function offsetAt(time: number, format: Intl.DateTimeFormat): number {
  const [, sign, hours, minutes] = /([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? []
  return sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000 : 0
}

/** The instant at which a zone's clocks show `wallTime`, given as if it were UTC. The default is the local zone. */
export function fromWallTime(wallTime: number, timeZone?: string): number {
  try {
    const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
    return wallTime - offsetAt(wallTime - offsetAt(wallTime, format), format)
  } catch {
    throw new InputError(`“${timeZone}” is not a time zone such as Europe/Paris`)
  }
}
