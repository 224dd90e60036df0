export type Row = [work: string, weir: number, peer: number, target?: number]

export function figure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 1 ? 3 : 2)
}

/** The lines of a Markdown table of Weir beside a peer. */
export function table(peerName: string, rows: Row[], name = 'Weir'): string[] {
  const lines = rows.map(([work, weir, peer, target]) => {
    const verdict = target === undefined ? '' : `≤ ${target}${weir / peer <= target ? '' : ', missed'}`
    return `| ${work} | ${figure(weir)} | ${figure(peer)} | ${figure(weir / peer)} | ${verdict} |`
  })
  return [`| Work | ${name} | ${peerName} | Ratio | Target |`, '|---|---|---|---|---|', ...lines]
}
