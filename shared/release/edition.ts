import { phrases, reader, spellings } from './patterns'

const CUT = '(?:[ .-]?(?:cut|edition|version))?'

// Cuts come first: they change what is seen more than a new transfer does.
const EDITIONS: [string, string][] = [
  ["director's cut", phrases("director'?s? (?:cut|edition), dir cut, dc, режисс[её]рская версия, [导導]演剪[辑輯]版?")],
  ['extended', `extended${CUT}|version[ .]longue|расширенная версия|加[长長]版`],
  ['final cut', phrases('final cut')],
  ['alternative cut', phrases('(?:alternat(?:iv)?e|international|assembly|producer.?s) (?:cut|version)')],
  ['theatrical', `theatrical${CUT}`],
  ['unrated', `unrated${CUT}`],
  ['uncut', `uncut${CUT}`],
  ['uncensored', `uncen(?:sored)?${CUT}|non[ .-]censur[ée]e?|[无無]修正?版?|[无無]删减|年[齡龄]限制版`],
  ['special edition', phrases('special edition, se')],
  ['ultimate edition', phrases('ultimate (?:[a-z]{3,10} )?edition, ultimate cut')],
  ["collector's edition", phrases("collector'?s? edition")],
  ['anniversary edition', phrases('(?:\\d\\d(?:st|nd|rd|th) )?anniversary edition')],
  ['limited edition', phrases('(?:limited|deluxe|diamond|platinum|definitive|signature|legacy) edition')],
  ['redux', 'redux'],
  ['despecialized', `despeciali[sz]ed${CUT}`],
  ['fan edit', phrases('fan edit')],
  ['3d', phrases('3d, h(?:alf)? (?:sbs|ou)')],
  ['imax', `imax${CUT}`],
  ['open matte', phrases('open matte')],
  ['colorized', 'colou?ri[sz]ed'],
  ['remastered', `(?:hd[ .])?remaster(?:ed)?${CUT}|restored`],
  ['criterion', phrases('criterion(?: collection| edition)?')],
]

export const EDITION = `(?:${spellings(EDITIONS)})`
/** Editions whose words also end names, as in "Her Final Cut" and "Harbor DC". */
export const PLAIN_EDITION = /^(?:dc|3d|se|extended|uncut|final.cut|restored|criterion|redux)$/

export const readEdition = reader(EDITIONS)
