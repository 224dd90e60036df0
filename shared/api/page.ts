/** All that the page consists of, with the content types. */
export const PAGE_FILES = new Map([
  ['/index.html', 'text/html; charset=utf-8'],
  ['/main.js', 'text/javascript; charset=utf-8'],
  ['/main.css', 'text/css; charset=utf-8'],
  ['/icon.png', 'image/png'],
  ['/weir.webmanifest', 'application/manifest+json'],
])

/** The page's content security policy, in the app and in a browser. It can reach nothing but its own origin. */
export const PAGE_POLICY = [
  ...['default-src', 'base-uri', 'form-action', 'frame-ancestors'].map((name) => `${name} 'none'`),
  ...['script-src', 'style-src', 'connect-src', 'img-src', 'manifest-src'].map((name) => `${name} 'self'`),
].join('; ')
