import { main, run } from './setup/commands.js'
import { appCommand, prepareApp } from './setup/prepare.js'

await main(async () => {
  await prepareApp()
  const { executablePath, args, env } = appCommand()
  // npm moves to the project's folder; paths among the arguments were typed from INIT_CWD.
  await run(executablePath, [...args, ...process.argv.slice(2)], { env, cwd: process.env.INIT_CWD ?? process.cwd() })
})
