import { WeirError } from '../../../shared/util/errors'

/** A target did not take a notice. Any other error is taken to mean `retry`. */
export class SendFailure extends WeirError {
  constructor(
    message: string,
    /** Try it again later; give up on this notice alone; or send nothing more until the user has looked. */
    readonly next: 'retry' | 'drop' | 'stop',
    /** How long the server asked Weir to wait. */
    readonly askedMs = 0,
  ) {
    super(message)
  }
}
