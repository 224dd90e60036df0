export type View = 'transfers' | 'history' | 'rss' | 'shows' | 'rules' | 'log' | 'settings'
export const MENUS = ['File', 'View', 'Feed', 'Article', 'Show', 'Rule', 'Transfer', 'Help'] as const

export interface Command {
  label: string
  /** `Mod` is Cmd on macOS and Ctrl elsewhere. The first is the one that menus show. */
  keys?: string[]
  menu: (typeof MENUS)[number]
  /** Its keys work only in this view. */
  view?: View
  /** A separator comes before it. */
  startsGroup?: true
  /** Menus show a tick beside it while it is on. */
  isToggle?: true
}

/** Every command. The menu bar, the context menus, the palette, the shortcuts sheet and the keys all read this. */
const table = {
  addLink: { label: 'Add Magnet or Link…', keys: ['Mod+U'], menu: 'File' },
  addFile: { label: 'Add Torrent File…', keys: ['Mod+O'], menu: 'File' },
  newRule: { label: 'New Rule…', keys: ['Mod+Shift+N'], menu: 'File', startsGroup: true },
  runRules: { label: 'Run RSS Rules Now', menu: 'File' },
  undo: { label: 'Undo Removing or Marking', keys: ['Mod+Z'], menu: 'File', startsGroup: true },
  import: { label: 'Import…', menu: 'File', startsGroup: true },
  exportFeeds: { label: 'Export Feeds (OPML)…', menu: 'File' },
  exportRules: { label: 'Export Rules…', menu: 'File' },
  backUp: { label: 'Back Up…', menu: 'File' },
  restore: { label: 'Restore a Backup…', menu: 'File' },
  showSettings: { label: 'Settings…', keys: ['Mod+,'], menu: 'File', startsGroup: true },
  quit: { label: 'Quit', keys: ['Mod+Q'], menu: 'File' },

  showTransfers: { label: 'Transfers', keys: ['Mod+1', 'Escape'], menu: 'View' },
  showHistory: { label: 'History', keys: ['Mod+2'], menu: 'View' },
  showRss: { label: 'RSS Feeds…', keys: ['Mod+R', 'Mod+3'], menu: 'View' },
  showLog: { label: 'Event Log', keys: ['Mod+4'], menu: 'View' },
  showShows: { label: 'Shows', keys: ['Mod+5'], menu: 'View' },
  showRules: { label: 'Rules', keys: ['Mod+6'], menu: 'View' },
  filter: { label: 'Filter', keys: ['Mod+F'], menu: 'View', startsGroup: true },
  toggleUnreadOnly: { label: 'Toggle Unread Only', keys: ['U'], menu: 'View', view: 'rss' },
  toggleGrouping: { label: 'Toggle Grouping by Episode', keys: ['G'], menu: 'View', view: 'rss' },
  palette: { label: 'Command Palette…', keys: ['Mod+Shift+P', 'Mod+K'], menu: 'View', startsGroup: true },

  addFeed: { label: 'Add Feed…', keys: ['N'], menu: 'Feed', view: 'rss' },
  addFilteredFeed: { label: 'New Filtered Feed…', menu: 'Feed' },
  addPageFeed: { label: 'New Page Feed…', menu: 'Feed' },
  editFeed: { label: 'Edit Feed…', keys: ['F2'], menu: 'Feed', view: 'rss' },
  moveFeeds: { label: 'Move to Folder…', keys: ['V'], menu: 'Feed', view: 'rss' },
  switchFeedsOn: { label: 'Switch Feed On', menu: 'Feed' },
  switchFeedsOff: { label: 'Switch Feed Off', menu: 'Feed' },
  copyFeedAddress: { label: 'Copy Feed Address', menu: 'Feed' },
  removeFeed: { label: 'Remove Feed…', keys: ['Delete'], menu: 'Feed', view: 'rss' },
  renameFolder: { label: 'Rename Folder…', menu: 'Feed', startsGroup: true },
  removeFolder: { label: 'Remove Folder…', menu: 'Feed' },
  filterFeeds: { label: 'Filter Feeds', keys: ['Mod+Shift+F'], menu: 'Feed', view: 'rss' },
  refreshFeed: { label: 'Refresh Feed', keys: ['F5'], menu: 'Feed', view: 'rss', startsGroup: true },
  refreshAll: { label: 'Refresh All Feeds', keys: ['Shift+F5'], menu: 'Feed' },
  searchFeeds: { label: 'Search Feeds for the Filter’s Words', keys: ['Mod+Enter'], menu: 'Feed', view: 'rss' },
  markFeedRead: { label: 'Mark Feed Read', keys: ['Shift+M'], menu: 'Feed', view: 'rss' },

  openArticle: { label: 'Add Torrent…', keys: ['Enter'], menu: 'Article', view: 'rss' },
  download: { label: 'Download', keys: ['D'], menu: 'Article', view: 'rss' },
  follow: { label: 'Follow This Show…', keys: ['L'], menu: 'Article', view: 'rss' },
  createRule: { label: 'Create Rule from Title…', menu: 'Article' },
  why: { label: 'Why?', keys: ['W'], menu: 'Article', view: 'rss' },
  toggleRead: { label: 'Toggle Read', keys: ['M'], menu: 'Article', view: 'rss', startsGroup: true },
  copyLink: { label: 'Copy Link', keys: ['Mod+C'], menu: 'Article', view: 'rss' },
  fetchFullText: { label: 'Fetch Full Text', keys: ['F'], menu: 'Article', view: 'rss' },
  openPage: { label: 'Open in Browser', keys: ['O'], menu: 'Article', view: 'rss' },

  chooseRelease: { label: 'Choose a Release', keys: ['Enter'], menu: 'Show', view: 'shows' },
  tryAnother: { label: 'Try Another Release…', keys: ['T'], menu: 'Show', view: 'shows' },
  markHad: { label: 'I Have It', keys: ['H'], menu: 'Show', view: 'shows' },
  markSkipped: { label: 'Skip It', keys: ['X'], menu: 'Show', view: 'shows' },
  unmark: { label: 'Take the Mark Back', keys: ['U'], menu: 'Show', view: 'shows' },
  answerYes: { label: 'Answer Yes', keys: ['Y'], menu: 'Show', view: 'shows', startsGroup: true },
  answerNo: { label: 'Answer No', keys: ['N'], menu: 'Show', view: 'shows' },
  searchShow: { label: 'Search Again', keys: ['S'], menu: 'Show', view: 'shows', startsGroup: true },
  editShowRule: { label: 'Edit Rule…', keys: ['F2'], menu: 'Show', view: 'shows' },
  editShowNames: { label: 'Names and Numberings…', keys: ['A'], menu: 'Show', view: 'shows' },
  unfollow: { label: 'Unfollow…', keys: ['Delete'], menu: 'Show', view: 'shows' },
  followByName: { label: 'Follow a Show…', keys: ['L'], menu: 'Show', view: 'shows', startsGroup: true },
  findMissing: { label: 'Find Missing Episodes', keys: ['Shift+S'], menu: 'Show', view: 'shows' },

  editRules: { label: 'Edit…', keys: ['Enter', 'F2'], menu: 'Rule', view: 'rules' },
  toggleRules: { label: 'Switch On or Off', menu: 'Rule', view: 'rules' },
  duplicateRule: { label: 'Duplicate', menu: 'Rule' },
  rulesToTop: { label: 'Move to Top', keys: ['T'], menu: 'Rule', view: 'rules', startsGroup: true },
  rulesUp: { label: 'Move Up', keys: ['U'], menu: 'Rule', view: 'rules' },
  rulesDown: { label: 'Move Down', keys: ['D'], menu: 'Rule', view: 'rules' },
  rulesToBottom: { label: 'Move to Bottom', keys: ['B'], menu: 'Rule', view: 'rules' },
  removeRules: { label: 'Remove…', keys: ['Delete'], menu: 'Rule', view: 'rules', startsGroup: true },

  pause: { label: 'Pause', keys: ['P'], menu: 'Transfer', view: 'transfers' },
  resume: { label: 'Resume', keys: ['R'], menu: 'Transfer', view: 'transfers' },
  showInFolder: { label: 'Show in Folder', keys: ['Enter'], menu: 'Transfer', view: 'transfers' },
  queueTop: { label: 'Move to Top of Queue', keys: ['T'], menu: 'Transfer', view: 'transfers', startsGroup: true },
  queueUp: { label: 'Move Up in Queue', keys: ['U'], menu: 'Transfer', view: 'transfers' },
  queueDown: { label: 'Move Down in Queue', keys: ['D'], menu: 'Transfer', view: 'transfers' },
  queueBottom: { label: 'Move to Bottom of Queue', keys: ['B'], menu: 'Transfer', view: 'transfers' },
  announce: { label: 'Announce Now', keys: ['A'], menu: 'Transfer', view: 'transfers', startsGroup: true },
  toggleInOrder: { label: 'Download in Order', menu: 'Transfer', isToggle: true },
  recheck: { label: 'Recheck', keys: ['C'], menu: 'Transfer', view: 'transfers', startsGroup: true },
  repair: { label: 'Repair…', menu: 'Transfer' },
  moveTransfer: { label: 'Move to Another Folder…', keys: ['M'], menu: 'Transfer', view: 'transfers' },
  removeTransfer: {
    label: 'Remove Transfer…',
    keys: ['Delete'],
    menu: 'Transfer',
    view: 'transfers',
    startsGroup: true,
  },

  shortcuts: { label: 'Keyboard Shortcuts', keys: ['Mod+/', '?'], menu: 'Help' },
} satisfies Record<string, Command>

export type CommandId = keyof typeof table
export const commands: Record<CommandId, Command> = table
export const commandIds = Object.keys(commands) as CommandId[]
