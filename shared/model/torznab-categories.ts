const FIRST_OF_A_SITE = 100_000

/** Newznab's standard groups, each with its members in steps of ten. */
const GROUPS: Record<number, [group: string, members: string]> = {
  1000: ['Console', 'NDS,PSP,Wii,Xbox,Xbox 360,WiiWare,Xbox 360 DLC,PS3,Other,,3DS,PS Vita,Wii U,Xbox One,,,,PS4'],
  2000: ['Movies', 'Foreign,Other,SD,HD,BluRay,3D,DVD,WEB-DL,x265'],
  3000: ['Audio', 'MP3,Video,Audiobook,Lossless,Other,Foreign'],
  4000: ['PC', '0day,ISO,Mac,Mobile,Games,iOS,Android'],
  5000: ['TV', 'WEB-DL,Foreign,SD,HD,Other,Sport,Anime,Documentary,x265'],
  6000: ['XXX', 'DVD,WMV,XviD,x264,Pack,Images,Other,SD,WEB-DL'],
  7000: ['Books', 'Magazines,EBook,Comics,Technical,Other,Foreign'],
  8000: ['Other', 'Misc,Hashed'],
}

/** "TV/HD" for "5040". Null for what is no standard number. */
export function nameOfCategory(category: string): string | null {
  if (!/^\d{4}$/.test(category)) return null
  const place = Number(category) % 1000
  const [group, members = ''] = GROUPS[Number(category) - place] ?? []
  const member = place === 45 ? 'UHD' : members.split(',')[place / 10 - 1]
  return group ? [group, member].filter(Boolean).join('/') : null
}

/** The categories worth showing: neither an indexer's numbers, nor a group beside one of its members. */
export function shownCategories(categories: string[]): string[] {
  const isNamed = (category: string): boolean => categories.includes(nameOfCategory(category) ?? '')
  if (!categories.some(isNamed)) return categories
  const isGroup = (category: string): boolean => categories.some((other) => other.startsWith(`${category}/`))
  return categories.filter(
    (category) => !isNamed(category) && !(Number(category) >= FIRST_OF_A_SITE) && !isGroup(category),
  )
}
