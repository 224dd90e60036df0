import * as z from 'zod'

// Otherwise zod tries whether it may compile code, which the page's security policy reports as a violation.
z.config({ jitless: true })
