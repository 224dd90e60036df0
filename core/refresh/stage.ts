import type { Article } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'

/** Something that is done with a feed's articles after they are stored, such as collecting them. */
export interface Stage {
  /** Runs just before the new articles are stored, so that after a crash each is either new again or written down. */
  queue?(feed: Feed, fresh: Article[]): Promise<void>
  /** Part of a successful refresh. A failure becomes the feed's status. */
  write?(feed: Feed): Promise<void>
  /** Called after every refresh, a failed one too, and after the feed is edited or removed. Nothing waits for it. */
  catchUp?(feedId: string): void
  /** Runs while nothing is being merged into the feed. True if `catchUp` has something to do. */
  onEdited?(before: Feed, feed: Feed): Promise<boolean>
}
