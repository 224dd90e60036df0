import * as z from 'zod'

const EPISODE_PATTERN = '{show}/Season {season}/{show} - {episode}'
const FILM_PATTERN = '{film} ({year})/{film} ({year})'

const RELEASE_FIELDS = ['resolution', 'group', 'release']
export const EPISODE_FIELDS = ['show', 'season', 'episode', ...RELEASE_FIELDS]
export const FILM_FIELDS = ['film', 'year', ...RELEASE_FIELDS]

/** Why a pattern would let two things share a path, or hide a show from the search for what is had. */
function faultOf(pattern: string, fields: string[], name: string, number: string): string | null {
  const parts = pattern.split(/[\\/]/)
  const unknown = pattern.match(/\{[^{}]*\}/g)?.find((field) => !fields.includes(field.slice(1, -1)))
  if (unknown) return `has ${unknown}, which is none of ${fields.map((field) => `{${field}}`).join(', ')}`
  if (!pattern.startsWith(`{${name}}`)) return `must start with {${name}}`
  if (parts.some((part) => /^[. ]*$/.test(part))) return 'must have a name between its slashes'
  return parts.at(-1)?.includes(`{${number}}`) ? null : `must have {${number}} in the file’s name`
}

function patternSchema(preset: string, fields: string[], name: string, number: string): z.ZodDefault<z.ZodString> {
  return z
    .string()
    .trim()
    .max(500)
    .superRefine((pattern, context) => {
      const message = faultOf(pattern, fields, name, number)
      if (message) context.addIssue({ code: 'custom', message })
    })
    .default(preset)
}

export const librarySettingsSchema = z.object({
  /** Blank is no library. */
  libraryDir: z.string().trim().default(''),
  /** Blank is `libraryDir`. */
  filmLibraryDir: z.string().trim().default(''),
  episodePattern: patternSchema(EPISODE_PATTERN, EPISODE_FIELDS, 'show', 'episode'),
  filmPattern: patternSchema(FILM_PATTERN, FILM_FIELDS, 'film', 'year'),
  /** Is told to rescan when the library changes. */
  mediaServer: z.enum(['none', 'jellyfin', 'plex']).default('none'),
  mediaServerUrl: z.string().trim().default(''),
  mediaServerToken: z.string().trim().default(''),
})
export type LibrarySettings = z.infer<typeof librarySettingsSchema>

/** The folder for a rule's episodes or films. Blank is none. */
export function libraryOf(own: string | null | undefined, settings: LibrarySettings, isFilm: boolean): string {
  return own ?? ((isFilm && settings.filmLibraryDir) || settings.libraryDir)
}

/** Why a file is not in the library. */
export const obstacleSchema = z.discriminatedUnion('code', [
  z.object({ code: z.enum(['archive', 'disc', 'no-video', 'unreadable', 'faulty', 'second-copy']) }),
  z.object({ code: z.enum(['yours', 'as-good']), path: z.string() }),
  z.object({ code: z.literal('error'), message: z.string() }),
])
export type Obstacle = z.infer<typeof obstacleSchema>

export function describeObstacle(obstacle: Obstacle): string {
  switch (obstacle.code) {
    case 'archive':
      return 'It is an archive, and Weir does not unpack those'
    case 'disc':
      return 'It is a copy of a disc, not one video'
    case 'no-video':
      return 'It holds no video'
    case 'unreadable':
      return 'Its name does not say which episode or film it is'
    case 'faulty':
      return 'It has changed or gone since it was downloaded'
    case 'second-copy':
      return 'A larger file of the same download is the same episode'
    case 'yours':
      return `Your own ${obstacle.path} is there already`
    case 'as-good':
      return `${obstacle.path} is as good or better`
    case 'error':
      return obstacle.message
  }
}

/** One file of a finished download, and what the library did with it. */
export interface LibraryEntry {
  infoHash: string
  /** The download's name. */
  title: string
  /** Its path within the download. Null stands for all of its files. */
  file: string | null
  /** A `waiting` download is tried again by itself; an `unplaced` file only when the user asks. */
  state: 'placed' | 'replaced' | 'unplaced' | 'waiting'
  /** Where it is, or where it is kept since it was replaced. */
  path: string | null
  reason: string | null
  /** The library lacks its episode or film because of this. */
  needsYou: boolean
  time: string
}
