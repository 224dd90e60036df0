import { type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron'

/** Electron gives text no right-click menu of its own. */
export function addTextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_, { isEditable, selectionText, editFlags }) => {
    const copy: MenuItemConstructorOptions = { role: 'copy', enabled: editFlags.canCopy }
    const editing: MenuItemConstructorOptions[] = [
      { role: 'cut', enabled: editFlags.canCut },
      copy,
      { role: 'paste', enabled: editFlags.canPaste },
      { role: 'selectAll' },
    ]
    if (isEditable || selectionText) Menu.buildFromTemplate(isEditable ? editing : [copy]).popup({ window })
  })
}
