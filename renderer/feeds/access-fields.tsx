import type { ReactNode } from 'react'
import { ACCESS_FIELDS } from '../../shared/api/browser-access'
import { type Access, readHeaders } from '../../shared/model/feed'
import { Elsewhere, mayChange } from '../app/access'
import { Folded, LinesField, TextField } from '../ui/fields'

/** Access as it is typed: the headers are still lines. */
export type AccessForm = Omit<Access, 'headers'> & { headers: string[] }

export function toAccessForm(access: Access): AccessForm {
  return { ...access, headers: Object.entries(access.headers).map(([name, value]) => `${name}: ${value}`) }
}

export function fromAccessForm(form: AccessForm): Access {
  const trustedHosts = form.trustedHosts.map((host) => host.trim()).filter(Boolean)
  return {
    ...form,
    cookie: form.cookie.trim(),
    proxy: form.proxy.trim(),
    headers: readHeaders(form.headers),
    trustedHosts,
  }
}

export function AccessFields({ value, onChange }: { value: AccessForm; onChange(value: AccessForm): void }): ReactNode {
  const bind = <Key extends keyof AccessForm>(
    key: Key,
  ): { value: AccessForm[Key]; onChange(next: AccessForm[Key]): void } => ({
    value: value[key],
    onChange: (next) => onChange({ ...value, [key]: next }),
  })
  const hasProxy = mayChange(ACCESS_FIELDS, 'proxy')
  return (
    <Folded summary="Login and proxy" startsOpen={Object.values(value).some((field) => field.length > 0)}>
      <TextField
        label="Cookie"
        placeholder="uid=1234; pass=…"
        hint="Sent only to the feed’s own site"
        {...bind('cookie')}
      />
      <div className="pair">
        <TextField label="User name" {...bind('username')} />
        <TextField label="Password" type="password" {...bind('password')} />
      </div>
      <LinesField label="Headers" placeholder="Name: value" {...bind('headers')} />
      <LinesField
        label="Also sign in at"
        placeholder="dl.example.org"
        hint="Other hosts that may be sent all of the above, one a line"
        {...bind('trustedHosts')}
      />
      <div className="pair">
        <TextField label="User agent" placeholder="Weir" {...bind('userAgent')} />
        {hasProxy && <TextField label="Proxy" placeholder="socks5://host:1080" {...bind('proxy')} />}
      </div>
      {!hasProxy && <Elsewhere what="*** keeps what is stored. A proxy is set" />}
    </Folded>
  )
}
