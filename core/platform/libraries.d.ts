// The parts that Weir uses of libraries that ship no types.

declare module 'bencode' {
  const bencode: { decode(data: Uint8Array): unknown; encode(value: unknown): Uint8Array }
  export default bencode
}

declare module '@mixmark-io/domino' {
  export function createDocument(html: string, force: boolean): Document
}
