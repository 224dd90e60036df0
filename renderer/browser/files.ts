import { MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE } from '../../shared/model/web'
import { InputError } from '../../shared/util/errors'
import { MINUTE } from '../../shared/util/units'
import { send } from './connection'

/** Gives the token that calls take in place of the file's path. */
export function upload(file: File): Promise<string> {
  if (file.size > MAX_UPLOAD_BYTES) return Promise.reject(new InputError(`${file.name}: ${UPLOAD_TOO_LARGE}`))
  return send(`api/uploads?${new URLSearchParams({ name: file.name })}`, file)
}

/** Any file can be chosen, since iOS greys out the kinds that it does not know, such as .torrent. */
export async function chooseAndUpload(): Promise<string[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true })
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve
    input.click()
  })
  return Promise.all([...(input.files ?? [])].map(upload))
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), MINUTE)
}
