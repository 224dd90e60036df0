import * as z from 'zod'
import type { BackupFile, RestoreReport } from '../../model/backup'
import { type Certificate, certificateSchema } from '../../model/certificate'
import { type ClientDraft, type ClientView, clientDraftSchema } from '../../model/client'
import { type Export, exportKindSchema, type ImportReport, importKindSchema } from '../../model/imports'
import { type TargetDraft, type TargetView, targetDraftSchema } from '../../model/notice'
import type { ProblemView } from '../../model/problem'
import type { Settings } from '../../model/settings'
import { type WebStatus, webPasswordSchema } from '../../model/web'
import { patch, takes } from '../contract'
import type { LogEntry } from '../events'
import { count, id } from './inputs'

export interface Status {
  nextRefreshAt: string | null
  /** How many takes are under way, plus the transfers that can still make progress. */
  unfinished: number
}

/** Clients, notices, backups, imports, settings and the state of Weir itself. */
export const setupCalls = {
  /** qBittorrent profiles in their usual places. */
  'imports.find': takes({}).gives<string[]>(),
  'clients.list': takes({}).gives<ClientView[]>().forBrowsers(),
  'clients.add': takes({ client: clientDraftSchema }).gives<ClientView>(),
  'clients.edit': takes({ name: id, changes: patch<ClientDraft>() }).gives<ClientView>(),
  'clients.remove': takes({ name: id }).gives<void>(),
  /** Tries a saved client, one with unsaved changes, or a new one. It fails with the reason. */
  'clients.test': takes({ name: id.optional(), changes: patch<ClientDraft>().default({}) }).gives<{
    message: string
  }>(),

  'notices.list': takes({}).gives<TargetView[]>(),
  'notices.add': takes({ target: targetDraftSchema }).gives<TargetView>(),
  'notices.edit': takes({ id, changes: patch<TargetDraft>() }).gives<TargetView>(),
  'notices.remove': takes({ id }).gives<void>(),
  /** Tries a saved target, one with unsaved changes, or a new one. It fails with the reason. */
  'notices.test': takes({ id: id.optional(), changes: patch<TargetDraft>().default({}) }).gives<{ message: string }>(),
  /** Resolves once what is due has been tried. With `retry`, a failing target is tried before its turn. */
  'notices.flush': takes({ retry: z.boolean().default(false) }).gives<void>(),
  'backups.save': takes({ path: z.string() }).gives<BackupFile>(),
  /** Those that Weir has made by itself, newest first. */
  'backups.list': takes({}).gives<BackupFile[]>(),
  /** Takes the day's snapshot if it is due. A running Weir does so by itself. */
  'backups.daily': takes({}).gives<void>(),
  'backups.restore': takes({ path: z.string(), dryRun: z.boolean().default(false) }).gives<RestoreReport>(),

  /** What needs the user, the most pressing first. */
  'problems.list': takes({}).gives<ProblemView[]>().forBrowsers(),

  'imports.run': takes({ kind: importKindSchema, path: z.string(), dryRun: z.boolean() })
    .gives<ImportReport>()
    .forBrowsers(),
  /** With a path, the export is also saved there. */
  'exports.run': takes({ kind: exportKindSchema, path: z.string().optional() }).gives<Export>().forBrowsers(),

  'certificates.list': takes({}).gives<{ accepted: Certificate[]; refused: Certificate[] }>().forBrowsers(),
  'certificates.accept': takes(certificateSchema.shape).gives<Certificate>(),
  'certificates.remove': takes({ host: z.string() }).gives<void>(),

  /** The network interfaces that are connected now. */
  'settings.interfaces': takes({}).gives<{ name: string; addresses: string[] }[]>(),
  /** Why feeds are not being published although they should be. Setting `publish` tries again, and fails with the reason. */
  'settings.publishing': takes({}).gives<{ problem: string | null }>(),
  /** The proxy's login is masked. */
  'settings.get': takes({}).gives<Settings>().forBrowsers(),
  'settings.set': takes({ changes: patch<Settings>() }).gives<Settings>().forBrowsers(),
  'log.list': takes({ limit: count.optional() }).gives<LogEntry[]>().forBrowsers(),
  'status.get': takes({}).gives<Status>().forBrowsers(),

  'web.status': takes({}).gives<WebStatus>().forBrowsers(),
  /** It ends every session. */
  'web.setPassword': takes({ password: webPasswordSchema }).gives<void>(),
  /** One, or else all. */
  'web.endSessions': takes({ id: id.optional() }).gives<{ count: number }>().forBrowsers(),
}
