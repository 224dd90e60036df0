import { readFile } from 'node:fs/promises'
import { createSecureContext } from 'node:tls'
import { InputError, messageOf } from '../../../shared/util/errors'
import type { Pem } from '../../platform/http/listen'
import { expandHome } from '../../platform/paths'
import { diskCause } from '../../platform/storage/disk-errors'

function read(path: string): Promise<Buffer> {
  return readFile(expandHome(path)).catch((error) => {
    throw new InputError(`Cannot read ${path}: ${diskCause(error)}`)
  })
}

/** A certificate and its key, which belong together. */
export async function readPem(certificate: string, key: string): Promise<Pem> {
  if (!certificate || !key) throw new InputError('HTTPS needs both a certificate and its key')
  const pem = { cert: await read(certificate), key: await read(key) }
  try {
    createSecureContext(pem)
    return pem
  } catch (error) {
    throw new InputError(
      `${certificate} and ${key} are not a certificate and its key in PEM form (${messageOf(error)})`,
    )
  }
}
