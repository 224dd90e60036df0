import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CALL_CHANNEL, EVENT_CHANNEL } from '../shared/api/channels'
import type { Bridge } from '../shared/api/desktop'

const bridge: Bridge = {
  isBrowser: false,
  isMac: process.platform === 'darwin',
  home: process.platform === 'win32' ? '' : (process.env.HOME ?? ''),
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  subscribe: (listener) => void ipcRenderer.on(EVENT_CHANNEL, (_, event) => listener(event)),
  pathOf: async (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('weir', bridge)
