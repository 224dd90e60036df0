import { Places } from '../access/places'
import type { Services } from '../parts'
import type { Area } from './area'

export function placeHandlers(services: Services): Area<'places'> {
  const places = new Places(services)
  return {
    'places.list': async ({ path }) => ({ folders: await (path ? places.inside(path) : places.roots()) }),
  }
}
