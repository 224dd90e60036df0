import { type FormEvent, type ReactNode, useState } from 'react'
import { messageOf } from '../../shared/util/errors'
import { Button } from '../ui/button'
import { TextField } from '../ui/fields'
import { Busy } from '../ui/notes'
import { connect, send, useConnection } from './connection'

const NO_COOKIE = 'The password is right, but this browser did not keep the cookie. Allow cookies for this site.'

function PasswordForm(): ReactNode {
  const [password, setPassword] = useState('')
  const [problem, setProblem] = useState<string | null>(null)
  const [isBusy, setBusy] = useState(false)
  async function signIn(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (isBusy || !password) return
    setBusy(true)
    setProblem(null)
    try {
      await send('session', JSON.stringify({ password }))
      useConnection.setState({ state: 'starting' })
      await connect()
      if (useConnection.getState().state === 'signed-out') setProblem(NO_COOKIE)
    } catch (error) {
      setProblem(messageOf(error))
    }
    setBusy(false)
  }
  return (
    <form className="form" onSubmit={signIn} hidden={useConnection(({ state }) => state !== 'signed-out')}>
      <TextField
        label="Password"
        type="password"
        name="password"
        autoComplete="current-password"
        autoFocus
        hint="If it is forgotten, run “weir web password” where Weir runs."
        problem={problem}
        value={password}
        onChange={setPassword}
      />
      <Button type="submit" look="primary" aria-busy={isBusy}>
        Sign in
      </Button>
    </form>
  )
}

/** What a browser shows until it has been let in. */
export function SignIn(): ReactNode {
  const state = useConnection((connection) => connection.state)
  const [wasAsked, setAsked] = useState(false)
  if (state === 'signed-out' && !wasAsked) setAsked(true)
  return (
    <main className="sign-in">
      <img src="icon.png" alt="" />
      <h1>Weir</h1>
      {wasAsked && <PasswordForm />}
      {state === 'lost' && <Busy>Weir cannot be reached. Trying again…</Busy>}
    </main>
  )
}

export async function signOut(): Promise<void> {
  await send('session', undefined, 'DELETE')
  await connect()
}
