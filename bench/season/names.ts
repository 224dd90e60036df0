import type { Dice } from './dice'

const list = (text: string): string[] => text.split(/\s*[,\n]\s*/)

/** Invented names. A season draws from them, so that no two of its shows share one. */
export class Names {
  readonly #dice: Dice
  readonly #lists = {
    scene: list(`Harbor Lights, The Salt Ledger, Precinct 44, Marrow and Finch, The Long Thaw, Dr Okonedo, Nine Bridges
      A Quiet County, The Kestrel Files, Low Tide, Station 1909, Copper Hill Rescue, The Last Orchard, Undertow`),
    daily: list('The Late Ferry, Tonight with Ada Quill, The Evening Ledger, After Hours with Bram Tolley'),
    anime: list(`Kumo no Toudai/Lighthouse in the Clouds/云上灯塔, Hoshifuru Eki de/At the Starfall Station/星落车站
      Tetsubin Monogatari/Tale of the Iron Kettle/铁壶物语, Yoake no Yuubinya-san/The Dawn Courier/黎明邮差
      Majo to Kagiya/The Witch and the Locksmith/魔女与锁匠, Dai 7 Souko no Neko/The Cat of Warehouse 7/第七仓库的猫
      Ore no Hatake ga Meikyuu ni Natta Ken/My Farm Became a Dungeon/我的田地变成了迷宫, Sabi-iro Waltz/Rust Waltz/锈色圆舞曲
      Kaze Yomi!/Wind Readers!/读风少女, Shinkai Toshokan/The Deep Sea Library/深海图书馆`),
    subtitle: list('Kita no Shou, Akatsuki-hen, Futatabi no Haru'),
    sceneGroup: list('GULL, OTTER, NiMBUS, KELP, FLiNT, MOSS, HERON, TERN, BRiNE, SEDGE, PLOVER, CAiRN, WRACK, DUNLiN'),
    fansubGroup: list(`PaperCrane, Mikan-Raws, TeaSubs, Hotaru, SlowBoat, Kitsune Fansubs, Nori, LanternSubs, Yuzu
      Tanuki-Subs, Ramune, OwlPost, Daikon, Furin`),
    chineseGroup: list('纸鹤字幕组, 青柠字幕社, 晚风汉化组, MoriHouse, 白鹭字幕组'),
  }

  constructor(dice: Dice) {
    this.#dice = dice
  }

  draw(kind: 'scene' | 'daily' | 'subtitle' | 'sceneGroup' | 'fansubGroup' | 'chineseGroup'): string {
    return this.#dice.draw(this.#lists[kind])
  }

  drawAnime(): { romaji: string; english: string; chinese: string } {
    const [romaji = '', english = '', chinese = ''] = this.#dice.draw(this.#lists.anime).split('/')
    return { romaji, english, chinese }
  }
}

export const EPISODE_TITLES =
  list(`The Reckoning, Old Debts, A French Exit, Homecoming Part 1, Special Delivery, 48 Hours
  The Complete Works, Smoke, Room 101, The Proper Thing, Movie Night, Last Call`)
export const GUESTS = list('Mara Voss, Ilya Brandt, June Okafor, Tom German, The Tin Herons, Wen Harlow')
