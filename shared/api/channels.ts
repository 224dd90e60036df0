export const CALL_CHANNEL = 'weir:call'
export const EVENT_CHANNEL = 'weir:event'
