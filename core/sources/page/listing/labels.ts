/** What a heading, a class or an icon says of a value. `up` and `down` are arrows and colours, which only suggest. */
export type Label = 'seeders' | 'leechers' | 'size' | 'date' | 'title' | 'side' | 'other' | 'up' | 'down'

const WORDS: [Label, RegExp][] = [
  [
    'other',
    /last[ _-]?(?:seen|seed|check|activ|post|scrape)|seed(?:ing)?[ _-]?time|times? (?:compl|snatch|down)|upload(?:ed)? speed/,
  ],
  [
    'seeders',
    /seed|\bsources?\b|semillas|semead|odos[ií]e?laj|odesílaj|сид|сід|раздаю|роздаю|做种|做種|种子|種子|上传者数|シード|시더|시드/,
  ],
  ['leechers', /leech|\bclients\b|s[tť]ahuj|лич|ліч|качаю|下载中|下載中|下载数|吸血|リーチ|리처/],
  [
    'size',
    /size|größe|grösse|taille|poids|tamaño|tamanho|dimension|grootte|rozmiar|velikost|méret|boyut|storlek|размер|розмір|объ[её]м|大小|体积|容量|サイズ|크기|용량/,
  ],
  [
    'side',
    /uploader|\buser|author|owner|submitter|\bby\b|categor|catégor|kategor|\bcat\b|\btype\b|forum|genre|\btags?\b|автор|форум|раздел|категор|分类|分類|类型|发布者|發佈人|字幕组/,
  ],
  [
    'date',
    /(?<!up|vali)date|datum|\bdata\b|added|uploaded|posted|created|released|publi|modifi|\b[aâ]ge\b|\btime|calendar|clock|fecha|ajout|hinzugef|dodano|tarih|дата|добавлен|додано|залит|время|时间|時間|日期|日付|日時|날짜/,
  ],
  [
    'title',
    /name|title|release(?!.?date)|topic|\bnom\b|nombre|\bnome\b|tit[er][le]|t[ií]tulo|nazwa|назван|назва|тема|имя|名称|名稱|标题|標題|タイトル|名前|제목/,
  ],
]
/** These count only where none of the above does: "File size" is a size. */
const LESSER_WORDS: [Label, RegExp][] = [
  [
    'other',
    /comm?ent|\bcomm|repl(?:y|ies)|\bfiles?\b|fichiers|dateien|complet|\bcompl\b|snatch|grab|download|\bdls?\b|views|hits|votes?|thumbs|likes?\b|rating|score|rank|speed|year|duration|runtime|episodes?|коммент|ответ|скач|файл|просмотр|完成|评论|評論/,
  ],
  ['up', /[↑▲⬆⇧]|(?<![a-z])up(?:load)?(?![a-z])|arrowup|green|lime|success|emerald/],
  ['down', /[↓▼⬇⇩]|(?<![a-z])down(?![a-z])|arrowdown|(?<![a-z])red(?![a-z])|danger/],
]
const INITIALS: [Label, RegExp][] = [
  ['seeders', /^(?:s|se|sd|s ?[/:|] ?[lp])$/],
  ['leechers', /^(?:l|le|lc|l ?[/:|] ?s)$/],
  ['other', /^(?:c|d|r|f|#|№|no|id)$/],
]
const NAMING_ATTRIBUTES = ['data-label', 'data-title', 'aria-label', 'title', 'alt', 'data-original-title']
const STYLE_SIZE = /font-?size|size-\d/g
const MAX_WORDS = 60

/** The label that comes first in the words. */
export function labelOf(written: string): Label | null {
  const words = written
    .slice(0, 4 * MAX_WORDS)
    .toLowerCase()
    .replace(STYLE_SIZE, '')
  const initial = words.replace(/^[\s[(]+|[\s.:\])↑↓▲▼]{1,5}$/g, '')
  const fitting = (text: string, forms: [Label, RegExp][]): [Label, RegExp][] =>
    forms.filter(([, form]) => form.test(text))
  const [found] = [
    ...fitting(initial, INITIALS),
    ...fitting(words, WORDS).sort(([, a], [, b]) => words.search(a) - words.search(b)),
    ...fitting(words, LESSER_WORDS),
  ]
  return found?.[0] ?? null
}

export const isSuggestion = (label: Label | null): boolean => label === 'up' || label === 'down'

/** The first that is more than a suggestion, or else the first suggestion. */
export function surest(labels: (Label | null)[]): Label | null {
  return labels.find((label) => label && !isSuggestion(label)) ?? labels.find(Boolean) ?? null
}

function colourLabel(element: Element): Label | null {
  const style = /(?<![\w-])color: ?([^;]{1,30})/i.exec(element.getAttribute('style') ?? '')?.[1]
  const colour = element.getAttribute('color') ?? style ?? ''
  const hex = /^#?([\da-f]{6}|[\da-f]{3})\b/i.exec(colour)?.[1]
  const parts = hex?.match(hex.length === 3 ? /./g : /../g)?.map((part) => Number.parseInt(part.padEnd(2, part), 16))
  const [red = 0, green = 0, blue = 0] = parts ?? colour.match(/\d+/g)?.map(Number) ?? []
  if (green > Math.max(red, blue) + 30) return 'up'
  return red > Math.max(green, blue) + 60 ? 'down' : labelOf(colour)
}

/** What an element's own attributes say. `read` is `labelOf`, remembered for the page. */
export function labelOfElement(element: Element, read: typeof labelOf): Label | null {
  if (!element.hasAttributes()) return null
  const said = NAMING_ATTRIBUTES.map((name) => element.getAttribute(name)).filter(
    (words) => words && words.length < MAX_WORDS,
  )
  const picture = element.getAttribute('src')?.split('/').at(-1)
  // A class of one letter may stand for anything.
  const names = [element.getAttribute('class'), element.getAttribute('data-icon'), picture].filter(
    (name) => name && name.length > 2,
  )
  return surest([...[...said, ...names].map((words) => read(words ?? '')), colourLabel(element)])
}
