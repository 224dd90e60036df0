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
import { Elsewhere, mayCall, maySee } from '../app/access'
import { bridge } from '../app/bridge'
import { SETTINGS_PAGES, type SettingsPage, showPane, useNavigation } from '../app/navigation'
import { ClientsPage } from '../clients/clients-page'
import { LibraryPage } from '../library/library-page'
import { NoticesPage } from '../notices/notices-page'
import { useCompact } from '../ui/compact'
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

/** The pages that a browser has no use for, each known by what it chiefly needs. */
const IS_USABLE: Partial<Record<SettingsPage, boolean>> = {
  Notices: mayCall('notices.list'),
  Sync: maySee('syncFolder'),
  Backup: mayCall('backups.list'),
}

export function SettingsView(): ReactNode {
  const chosen = useNavigation((state) => state.settingsPage)
  const [, Page] = PAGES[chosen]
  const isCompact = useCompact()
  const items = SETTINGS_PAGES.filter((id) => IS_USABLE[id] ?? true).map((id) => ({ id, Icon: PAGES[id][0] }))
  return (
    <>
      <div className="sidebar settings-pages">
        <ListBox
          label="Settings"
          items={items}
          chosenId={chosen}
          onChoose={({ id }) => useNavigation.setState({ settingsPage: id })}
          onOpen={() => showPane('settings', 1)}
          optionProps={() => ({ onClick: () => showPane('settings', 1) })}
        >
          {({ id, Icon }) => (
            <>
              <Icon />
              {id}
            </>
          )}
        </ListBox>
      </div>
      <div key={chosen} className="settings" tabIndex={isCompact ? -1 : undefined}>
        {(IS_USABLE[chosen] ?? true) && <Page />}
        {bridge.isBrowser && <Elsewhere what="Settings that are greyed out or missing here are changed" />}
      </div>
    </>
  )
}
