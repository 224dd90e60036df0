import type { ClientView } from '../../shared/model/client'
import { call } from '../app/bridge'
import { liveStore } from '../app/live'

export const useClients = liveStore<ClientView[]>(['clients', 'settings'], () => call('clients.list', {}), [])
