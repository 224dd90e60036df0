import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { connect } from 'node:net'
import { join } from 'node:path'
import { startSecureSite } from './secure-site'
import { stopProcess } from './stop-process'
import { until } from './until'

/** Debian's nginx on loopback, with HTTPS and otherwise its defaults, passing `location` to `upstream`. */
export async function startNginx(
  dir: string,
  location: string,
  upstream: string,
): Promise<{ port: number; close(): Promise<void> }> {
  // Started only for its certificate and its free port.
  const site = await startSecureSite(dir, () => {})
  site.close()
  const port = Number(site.host.split(':')[1])
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`)
  await writeFile(
    join(dir, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; ${temporary.join(' ')}
      server {
        listen ${site.host} ssl; ssl_certificate ${port}.pem; ssl_certificate_key ${port}.key;
        location ${location} { proxy_pass ${upstream}; }
      }
    }`,
  )
  const child = spawn('/usr/sbin/nginx', ['-p', dir, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'ignore' })
  await until(async () => {
    const socket = connect(port, '127.0.0.1')
    return once(socket, 'connect').finally(() => socket.destroy())
  }, 'nginx')
  return { port, close: () => stopProcess(child) }
}
