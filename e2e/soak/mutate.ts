/** What means something to one parser or another. */
export const TROUBLE = [
  ...[
    '<',
    '>',
    '</',
    '<a ',
    '<a>',
    '<a b="',
    '<![CDATA[',
    ']]>',
    '<!--',
    '<?xml ',
    '<script>',
    '&',
    '&#',
    '&#xD800;',
    '&lt;a ',
  ],
  ...[
    '"',
    "'",
    '(',
    '(?',
    '[',
    '[img]',
    '{',
    '\\',
    '*',
    '|',
    ':',
    ';',
    '-',
    '=',
    '%',
    '%(',
    '/',
    '?a',
    ' ',
    '\n',
    '\0',
    '\ufeff',
  ],
  ...[
    '0',
    '1.',
    '-1',
    '99999999999999999999',
    'i',
    'd',
    'l',
    'S01E',
    'magnet:?',
    'http://',
    'seed',
    '__proto__',
    'null',
  ],
]

/** A few random cuts, repeats, flipped bytes and awkward insertions. */
export function mutate(sample: Buffer, roll: () => number): Buffer {
  const upTo = (limit: number): number => Math.floor(roll() * limit)
  let bytes = sample
  for (let edits = 1 + upTo(4); edits > 0; edits--) {
    const start = upTo(bytes.length + 1)
    const end = start + upTo(roll() < 0.1 ? bytes.length : 6)
    const replacements = [
      Buffer.alloc(0),
      Buffer.from([upTo(256)]),
      Buffer.from(TROUBLE[upTo(TROUBLE.length)] ?? ''),
      Buffer.concat(Array(2 + upTo(20)).fill(bytes.subarray(start, end))),
    ]
    bytes = Buffer.concat([
      bytes.subarray(0, start),
      replacements[upTo(replacements.length)] as Buffer,
      bytes.subarray(end),
    ])
  }
  return bytes
}
