import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { WeirError } from '../../../shared/util/errors'
import { Ini } from './ini'

async function withConfig(text) {
  const core = await startCore()
  const { dir } = core.profile
  const path = join(dir, 'config.ini')
  mkdirSync(join(dir, 'mine'))
  writeFileSync(
    join(dir, 'mine', 'tag.py'),
    `import sys\nopen('ran', 'w')\nprint(sys.stdin.read().replace('Kite<', ' '.join(['Kite'] + sys.argv[1:]) + '<'))`,
  )
  writeFileSync(join(dir, 'mine', 'loud.sed'), 's/Wren/WREN/')
  writeFileSync(path, text.replaceAll('SITE/', core.site.url('/')))
  return Object.assign(core, {
    dir,
    run: (dryRun = false) => core.call('imports.run', { kind: 'venus', path, dryRun }),
  })
}

const CONFIG = `# Birds
[Planet]
name: Aviary
filter_directories = mine
filters = regexp_sifter.py
exclude = Crow
template_files = index.html.tmpl
items_per_page = 5
a = planet
b = planet
[regexp_sifter.py]
exclude =
  Gull
  Tern
[tag.py]
b = section ; a remark
C = section
[SITE/north.xml]
name = North
filters = tag.py?c=in+line&b=
[SITE/south.xml]
exclude = Kite
[index.html.tmpl]
filters = loud.sed>loud.xml
[SITE/list.opml]
content_type = opml
`

test('a planet comes over with its filters, and nothing runs until a refresh', async () => {
  const core = await withConfig(CONFIG)
  const report = await core.run()
  expect(report.feeds).toEqual(['North', expect.any(String), 'Aviary'])
  expect(report.programs).toEqual([join(core.dir, 'mine', 'tag.py'), join(core.dir, 'mine', 'loud.sed')])
  expect(report.notes.join('\n')).toMatch(/line 25: .* is a reading list.*no counterpart for items_per_page/s)
  expect(existsSync(join(core.dir, 'mine', 'ran'))).toBe(false)

  core.publish(['Kite', 'Crow', 'Gull'], '/north.xml')
  await core.refresh(['Kite', 'Crow', 'Tern', 'Wren'], '/south.xml')
  const titles = readFileSync(join(core.dir, 'output', 'loud.xml'), 'utf8').match(/(?<=<title>)[^<]+/g)
  expect(titles.sort()).toEqual(
    ['Aviary', 'Crow', 'Kite', 'WREN'].map((title) => title.replace('Kite', '$& --a planet --b section --c in line')),
  )
  expect(await core.run()).toMatchObject({ feeds: [], settings: [] })
})

test('a planet’s filters leave the user’s other feeds alone', async () => {
  const core = await withConfig(CONFIG)
  await core.addFeed(['Gull'])
  await core.run()
  expect((await core.call('settings.get', {})).pipeFilters).toEqual([])
  expect(core.weir.services.feeds.all[1].pipes.filters[0].parameters.exclude).toBe('Gull\nTern')
})

test('quotes and comments go from a list of files, and are pointed out in an expression', async () => {
  const { programs, notes } = await (await withConfig('[Planet]\nfilters = "excerpt.py" # short\nfilter = "Kite"')).run(
    true,
  )
  expect([programs, notes]).toEqual([[], [expect.stringContaining('line 3: as in Venus, filter is all of "Kite"')]])
})

test.each([
  ['name = x', 'line 1: this comes before any section'],
  ['[Other]', 'line 1: there is no [Planet] section'],
  ['[Planet]\n\nstray', 'line 3: this is neither'],
  ['[Planet]\n[SITE/a', 'line 2: a section is written'],
  ['[Planet]\nname = %(nope)s', 'line 2: %(nope)s names nothing'],
  ['[Planet]\nname = %(name)s', 'line 2: name refers to itself'],
  ['[Planet]\nfilters = a.py>b', 'line 2: only a template’s filter'],
  ['[Planet]\n[SITE/a]\nfilter = (', 'line 3: “(” does not read'],
])('%j is refused with its file, line and cause', async (text, cause) => {
  await expect((await withConfig(text)).run(true)).rejects.toThrow(`config.ini, ${cause}`)
})

test('any text is read, or refused with a line', () => {
  const line = fc.oneof(
    fc.string(),
    fc.constantFrom('[a]', '[DEFAULT]', 'x = %(y)s%(y)s', 'y: %(x)s', ' more', 'y = 1'),
  )
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      try {
        const ini = new Ini('f', ['[a]', ...lines].join('\n'))
        for (const section of ini.sections) ini.optionsOf(section)
      } catch (error) {
        expect([error instanceof WeirError, error.message]).toEqual([true, expect.stringMatching(/^f, line \d+: /)])
      }
    }),
    { seed: 7 },
  )
})
