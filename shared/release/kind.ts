import { reader } from './quality'

export const readSpecial = reader([
  ['OVA', '(?:ova|oad|oav)\\d*'],
  ['ONA', 'ona\\d*'],
  ['Special', 'sp\\d*|specials?(?![ .]edition)'],
  ['Movie', 'movie|gekijouban|[劇剧][場场]版'],
])

export const readExtra = reader([
  ['opening', '(?:nc)?op\\d*'],
  ['ending', '(?:nc)?ed\\d*'],
  ['trailer', 'trailer|teaser|preview|pv\\d*|cm\\d*'],
  ['sample', 'sample'],
  ['menu', 'menu\\d*'],
  ['soundtrack', 'ost|soundtrack'],
  ['behind the scenes', 'behind[ .]the[ .]scenes'],
  ['extras', 'extras'],
  ['subtitles', 'subpack'],
])

export const readEdition = reader([
  ["director's cut", "director'?s[ .]cut"],
  ['extended', 'extended'],
  ['uncensored', 'uncensored'],
  ['remastered', 'remastered'],
  ['imax', 'imax'],
  ['3d', '3d'],
])
