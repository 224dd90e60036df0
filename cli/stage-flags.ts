import { type Command, Option } from 'commander'
import { collectRuleSchema } from '../shared/model/collect'
import { type FeedDraft, feedDraftSchema } from '../shared/model/feed'
import { type DetailsPages, detailsPagesSchema, MAX_PAGES } from '../shared/model/full-text'
import { InputError } from '../shared/util/errors'
import { asCount, asPath, given, repeated } from './values'

export interface StageFlags {
  fullText?: boolean
  readMore?: string[]
  nextPage?: string[]
  maxPages?: number
  detailsPages?: DetailsPages
  collect?: string | false
  collectMatch?: string
  spider?: string
  spiderArg?: string[]
}
type Stages = Pick<FeedDraft, 'fullText' | 'detailsPages' | 'collect'>

export function withStageFlags(command: Command): Command {
  const detailsPages = new Option('--details-pages <which>', 'whose pages rules may search for a torrent')
  return command
    .option('--full-text', 'fetch each article’s whole text from its page')
    .option('--no-full-text', 'only when asked')
    .option('--read-more <text>', 'the text of a link to the whole article; repeatable', repeated)
    .option('--next-page <text>', 'the text of a link to its next page; repeatable', repeated)
    .option('--max-pages <count>', `pages of one article, 1 to ${MAX_PAGES}`, asCount)
    .addOption(detailsPages.choices(detailsPagesSchema.options))
    .option('--collect <file.jsonl>', 'collect new articles in files of this name, with the time added')
    .option('--no-collect', 'stop collecting')
    .option('--collect-match <regex>', 'collect only the links that match')
    .option('--spider <name>', 'read-more, feed, or the path of a program')
    .option('--spider-arg <key=value>', 'an argument for the spider; repeatable', repeated)
}

function collectFrom(flags: StageFlags, before: Stages['collect']): Stages['collect'] {
  if (flags.collect === false) return null
  const changes = given({ urlPattern: flags.collectMatch, spider: flags.spider, args: flags.spiderArg })
  const isRuleChanged = Object.keys(changes).length > 0
  if (flags.collect === undefined && !isRuleChanged) return before
  const output = flags.collect === undefined ? before?.output : asPath(flags.collect)
  if (output === undefined) throw new InputError('Say where to collect, with --collect FILE.jsonl')
  const [first, ...others] = before?.rules ?? []
  if (isRuleChanged && others.length > 0)
    throw new InputError(
      'This feed has several collecting rules. Edit them in the window, or start again with --no-collect',
    )
  const workDir = before && !flags.spider ? before.workDir : process.cwd()
  return { output, workDir, rules: [collectRuleSchema.parse({ ...first, ...changes }), ...others] }
}

export function stagesFrom(flags: StageFlags, before: Stages = feedDraftSchema.parse({})): Stages {
  const { fullText: automatic, readMore, nextPage, maxPages, detailsPages = before.detailsPages } = flags
  const fullText = { ...before.fullText, ...given({ automatic, readMore, nextPage, maxPages }) }
  return { fullText, detailsPages, collect: collectFrom(flags, before.collect) }
}
