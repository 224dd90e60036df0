import type { Recheck, TransferView } from '../../shared/model/transfer'

export interface Damage {
  transfer: TransferView
  differing: Recheck['differing']
}
