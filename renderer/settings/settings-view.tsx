import {
  Archive,
  Bell,
  Download,
  FolderSync,
  Globe,
  Library,
  type LucideIcon,
  Network,
  Palette,
  Rss,
  Server,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { SETTINGS_PAGES, type SettingsPage, useNavigation } from '../app/navigation'
import { ClientsPage } from '../clients/clients-page'
import { LibraryPage } from '../library/library-page'
import { NoticesPage } from '../notices/notices-page'
import { ListBox } from '../ui/list-box'
import { BackupPage } from './backup-page'
import { DownloadsPage } from './downloads-page'
import { AppearancePage, NetworkPage, SyncPage } from './other-pages'
import { RssPage } from './rss-page'
import { WebPage } from './web-page'

const PAGES: Record<SettingsPage, [LucideIcon, () => ReactNode]> = {
  RSS: [Rss, RssPage],
  Downloads: [Download, DownloadsPage],
  Library: [Library, LibraryPage],
  Clients: [Server, ClientsPage],
  Notices: [Bell, NoticesPage],
  Network: [Network, NetworkPage],
  Web: [Globe, WebPage],
  Appearance: [Palette, AppearancePage],
  Sync: [FolderSync, SyncPage],
  Backup: [Archive, BackupPage],
}

export function SettingsView(): ReactNode {
  const chosen = useNavigation((state) => state.settingsPage)
  const [, Page] = PAGES[chosen]
  const items = SETTINGS_PAGES.map((id) => ({ id, Icon: PAGES[id][0] }))
  return (
    <>
      <div className="sidebar settings-pages">
        <ListBox
          label="Settings"
          items={items}
          chosenId={chosen}
          onChoose={({ id }) => useNavigation.setState({ settingsPage: id })}
        >
          {({ id, Icon }) => (
            <>
              <Icon />
              {id}
            </>
          )}
        </ListBox>
      </div>
      <div key={chosen} className="settings">
        <Page />
      </div>
    </>
  )
}
