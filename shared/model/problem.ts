import { HOUR, MINUTE } from '../util/units'

interface Kind {
  /** What the problem's `subjectId` names, and so where the user goes to mend it. */
  about: 'feed' | 'client' | 'transfer' | 'show' | 'history' | 'library' | 'network' | 'notices'
  title(name: string): string
  /** How long it must last before a notice tells of it. Null if another event tells of it. */
  patienceMs: number | null
  /** Only a running Weir sees it, and it may come and go. Its absence counts only once that has lasted. */
  isFleeting?: true
}

/** Every kind of thing that needs the user, the most pressing first. `core/outputs/notices/problem-finders.ts` finds them. */
export const PROBLEM_KINDS = {
  'vpn-down': { about: 'network', title: () => 'The VPN or proxy is down', patienceMs: 2 * MINUTE, isFleeting: true },
  'low-disk': { about: 'transfer', title: () => 'Disk space is low', patienceMs: 0, isFleeting: true },
  'client-login': { about: 'client', title: (name) => `${name} refused the password`, patienceMs: 0 },
  'client-down': {
    about: 'client',
    title: (name) => `${name} does not answer`,
    patienceMs: 10 * MINUTE,
    isFleeting: true,
  },
  'feed-login': { about: 'feed', title: (name) => `Feed ${name} needs a new login`, patienceMs: 0 },
  'feed-failing': { about: 'feed', title: (name) => `Feed ${name} is failing`, patienceMs: 2 * HOUR },
  'transfer-stopped': { about: 'transfer', title: (name) => `${name} has stopped`, patienceMs: 0, isFleeting: true },
  'transfer-waiting': {
    about: 'transfer',
    title: (name) => `${name} is waiting`,
    patienceMs: 10 * MINUTE,
    isFleeting: true,
  },
  'take-failed': { about: 'history', title: (name) => `${name} could not be added`, patienceMs: null },
  'not-placed': { about: 'library', title: (name) => `${name} is not in the library`, patienceMs: 5 * MINUTE },
  'show-question': { about: 'show', title: (name) => `${name} has a question`, patienceMs: 0 },
  'episode-missing': { about: 'show', title: (name) => `${name} is incomplete`, patienceMs: HOUR },
  'episode-late': { about: 'show', title: (name) => `${name} is late`, patienceMs: 0 },
  'episode-stuck': { about: 'show', title: (name) => `${name} is held up`, patienceMs: HOUR },
  'target-failing': { about: 'notices', title: (name) => `Notices do not reach ${name}`, patienceMs: 15 * MINUTE },
} satisfies Record<string, Kind>
export type ProblemCode = keyof typeof PROBLEM_KINDS

export function kindOf(code: ProblemCode): Kind {
  return PROBLEM_KINDS[code]
}

/** Something that needs the user. */
export interface Problem {
  code: ProblemCode
  /** A feed's, show's or target's id, a client's name or an info-hash. Blank if there is only one of the thing. */
  subjectId: string
  name: string
  /** The cause, in words. It may change while the problem stays the same. */
  detail: string
  /** It is known to be no blip, so it is told without waiting. */
  isLasting?: boolean
  /** What it consists of, such as a show's missing episodes. It is told again only for a new part. */
  parts?: string[]
  /** The passkeys of the torrents that it names, which are hidden wherever it is shown. */
  ownKeys?: string[]
}

export interface ProblemView extends Pick<Problem, 'code' | 'subjectId' | 'name' | 'detail'> {
  id: string
  about: Kind['about']
  title: string
  /** When Weir first saw it. */
  since: string
}
