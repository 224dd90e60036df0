const FUNCTION = /^(search|tv-?search|movie|music|book|caps)$/i

/** Whether the address asks a Torznab server, such as Jackett or Prowlarr. */
export function isIndexerAddress({ protocol, pathname, searchParams }: URL): boolean {
  if (!protocol.startsWith('http')) return false
  if (/\/torznab(\/api)?\/?$/i.test(pathname)) return true
  // A tracker's own `rss.php?t=movie` only names a category.
  const isApi = /api|nab/i.test(pathname) || searchParams.has('apikey')
  if (isApi && FUNCTION.test(searchParams.get('t') ?? '')) return true
  return /\/api\/?$/i.test(pathname) && (searchParams.has('apikey') || /\/\d+\/api\/?$/.test(pathname))
}

/** One server holds many indexers, each under a path of its own. Null if the address is no indexer's. */
export function indexerAt(url: URL): string | null {
  return isIndexerAddress(url) ? `${url.host}${url.pathname.replace(/(\/api)?\/?$/i, '/')}` : null
}
