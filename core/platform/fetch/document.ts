/** What a fetch brought, in a form that can be sent to a worker. */
export interface FetchedDocument {
  bytes: Uint8Array
  contentType?: string
  url: string
}
