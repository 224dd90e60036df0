import { describe, expect, test } from 'vitest'
import { each, inSite, NOW, ROWS, times } from '../../../../e2e/support/listing-pages'
import { listingSchema } from '../../../../shared/model/page-feed'
import { DAY } from '../../../../shared/util/units'
import { proposeListings, readListing } from '../extract'

const url = 'http://harbor.test/pub/list/'

/** Every row must be right. A date may be out by less than a day, since many pages give no time. */
async function expectRows(html, lacks = '') {
  const document = { bytes: Buffer.from(html), url, contentType: 'text/html; charset=utf-8' }
  const [best] = await proposeListings(document)
  const listing = listingSchema.parse({ url, index: best?.index })
  const { listed } = await readListing({ document, listing, timeZone: 'UTC', now: NOW })
  const dayOf = (time) => time && Math.floor(time / DAY)
  const got = listed.map(({ item }) => [item.title, item.size, item.seeders, dayOf(item.published)])
  const told = (field, value) => (lacks.includes(field) ? null : value)
  const wanted = ROWS.map((r) => [
    r.title,
    told('size', r.size),
    told('seeders', r.seeders),
    told('date', dayOf(r.time)),
  ])
  expect(got).toEqual(wanted)
}

const heads = (...words) => `<tr>${words.map((word) => `<th>${word}</th>`).join('')}</tr>`
const cells = (...values) => `<tr>${values.map((value) => `<td>${value}</td>`).join('')}</tr>`
const link = (r) => `<a href="/torrent/${r.n}/${r.slug}/">${r.title}</a>`
const comma = (r) => r.gb.replace('.', ',')

describe('a table', () => {
  test.for([
    [
      'with short headings, a comment count and seeders repeated in the size',
      `<table class="table-list"><thead>${heads('name', 'se', 'le', 'time', '<span>size</span> <span>info</span>', 'uploader')}</thead><tbody>${each((r) => `<tr><td class="coll-1 name"><a href="/sub/41/0/" class="icon"><i class="flaticon-hd"></i></a>${link(r)}<span class="comments"><i></i>3</span></td><td class="coll-2 seeds">${r.seeders}</td><td class="coll-3 leeches">${r.leechers}</td><td class="coll-date">${r.n < 3 ? `7am Mar. ${r.day}th` : `Mar. ${r.day}th '31`}</td><td class="coll-4 size">${r.gb} GB<span class="seeds">${r.seeders}</span></td><td><a href="/user/${r.user}/">${r.user}</a></td></tr>`)}</tbody></table>`,
    ],
    [
      'within layout tables, with sort links for headings',
      `<table><tr><td><table class="lista"><tr>${times(8, (n) => `<td><a href="/torrent/x${n}" title="Recommended film ${n}"><img src="p${n}.jpg"></a></td>`)}</tr></table></td></tr><tr><td><table class="lista2t"><tr>${['Cat.', 'File', 'Added', 'Size', 'S.', 'L.', '<img src="comments.gif">', 'Uploader'].map((word) => `<td class="header6"><a href="/list.php?order=x">${word}</a></td>`).join('')}</tr>${each((r) => cells('<a href="/list.php?category=4"><img src="c.gif"></a>', `<a href="/torrent/ab${r.n}" title="${r.title}">${r.title}</a> <a href="/list.php?imdb=${r.n}"><img src="i.png"></a><br><span>Drama, Mystery IMDB: 7.1/10</span>`, `${r.iso} 10:00:00`, `${r.gb} GB`, `<font color="${r.seeders ? '#008000' : '#dd0000'}">${r.seeders}</font>`, r.leechers, '--', r.user))}</table></td></tr></table>`,
    ],
    [
      'with a count of files, and units in their own element',
      `<table class="data"><tr class="firstr"><th>torrent name<th><a href="?field=size">size</a><th>files<th>age<th>seed<th>leech</tr>${each((r) => `<tr class="${r.n % 2 ? 'odd' : 'even'}"><td><div class="iaconbox"><a href="/t${r.n}.html#comment">12</a><a href="${r.magnet}" title="Torrent magnet link"><i></i></a></div><div class="torrentname"><a href="/${r.slug}-t${r.n}.html" class="filmType"></a><div><a href="/${r.slug}-t${r.n}.html" class="cellMainLink">${r.title}</a><span>Posted by <a href="/user/${r.user}/">${r.user}</a> in <a href="/tv/">${r.category}</a></span></div></div><td>${r.gb} <span>GB</span><td>3<td>${r.n}&nbsp;days<td class="green">${r.seeders}<td class="red">${r.leechers}</tr>`)}</table>`,
    ],
    [
      'in Russian, whose name spans the comments and whose peers share a cell',
      `<table><tr class="backgr"><td>Добавлен<td colspan=2>Название<td>Размер<td>Пиры</tr>${each((r) => `<tr class="gai"><td>${r.day}&nbsp;Мар&nbsp;31<td ${r.n % 2 ? 'colspan=2' : ''}><a class="downgif" href="/download/${r.n}"><img src="d.gif" alt="D"></a><a href="${r.magnet}"><img src="m.png" alt="M"></a> ${link(r)}${r.n % 2 ? '' : '<td>4<img src="com.gif" alt="C">'}<td>${r.gb}&nbsp;GB<td><span class="green"><img src="arrowup.gif" alt="S">&nbsp;${r.seeders}</span>&nbsp;<img src="arrowdown.gif" alt="L"><span class="red">&nbsp;${r.leechers}</span></tr>`)}</table>`,
    ],
    [
      'of a forum, with sort keys and the size as its download link',
      `<table class="forumline"><thead>${heads('', '', 'Форум', 'Тема', 'Автор', 'Размер', 'S', 'L', 'C', 'Добавлен')}</thead>${each((r) => cells('', '√', `<div class="f-name"><a href="tracker.php?f=${r.n}">${r.category} ${r.n}</a></div>`, `<div class="t-title"><a href="viewtopic.php?t=${r.n}">${r.title}</a></div>`, `<a href="tracker.php?pid=${r.n}">${r.user}</a>`, `<u>${r.size + 9}</u><a href="dl.php?t=${r.n}">${r.gb}&nbsp;GB &#8595;</a>`, `<u>${r.seeders}</u><b>${r.seeders}</b>`, r.leechers, 900, `<u>${r.time / 1000}</u><p>${r.day}-Мар-31</p>`))}</table>`,
    ],
    [
      'with Cyrillic units and "yesterday"',
      `<table class="t_peer"><tr class="mn"><td><td><td>Комм.<td>Размер<td>Сидов<td>Пиров<td>Залит<td>Раздает</tr>${each((r) => cells('<img src="8.gif">', `<a href="/details.php?id=${r.n}">${r.title}</a>`, 5, `${r.gb} ГБ`, r.seeders, r.leechers, r.n === 1 ? 'вчера в 22:10' : `${r.day}.03.2031 в 09:15`, `<a href="/userdetails.php?id=${r.n}">${r.user}</a>`))}</table>`,
    ],
    [
      'in Chinese, with a team beside the title and a hidden date',
      `<table id="topic_list"><thead>${heads('張貼日期', '分類', '標題', '磁鏈', '大小', '種子', '下載', '完成', '發佈人')}</thead>${each((r) => `<tr><td>${r.n === 1 ? '昨天 10:00' : `2031/03/${r.day} 10:00`}<span style="display: none;">2031/03/${r.day} 10:00</span><td><a href="/topics/list/sort_id/2">動畫</a><td class="title"><span class="tag"><a href="/topics/list/team_id/${r.n}">The Moss Garden Subtitle Team ${r.n}</a></span><a href="/topics/view/${r.n}.html">${r.title}</a><span>約3條評論</span><td><a href="${r.magnet}">&nbsp;</a><td>${r.gb}GB<td><span class="btl_1">${r.seeders}</span><td>${r.leechers}<td>900<td><a href="/topics/list/user_id/${r.n}">${r.user}</a></tr>`)}</table>`,
    ],
    [
      'with a group before the title and no seeders',
      `<table class="table"><thead>${heads('更新时间', '番组名', '大小', '下载')}</thead>${each((r) => cells(`2031/03/${r.day} 08:30`, `<a href="/Home/Group/${r.n}" class="wrap">Moss Garden Subtitles</a> <a href="/Home/Episode/${r.n}" class="wrap">${r.title}</a> <a data-clipboard-text="${r.magnet}">[复制磁连]</a>`, `${r.gb}GB`, `<a href="/Download/${r.n}.torrent"><img src="d.svg"></a>`))}</table>`,
      'seeders',
    ],
    [
      'whose uploader and time share a cell',
      `<table class="post-index"><thead>${heads('发布者', '标题', '', '大小')}</thead>${each((r) => `<tr><td class="date"><div><a href="/user/${r.n}">${r.user}</a></div><div><time datetime="${r.time / 1000}">${r.n} 天</time></div><td class="title"><span class="label"><a href="/team/${r.n}">Moss Subtitles</a></span><span class="title"><a href="/t/${r.n}">${r.title}</a></span><td><a href="/t/${r.n}.torrent"><i></i></a><td class="size">${r.gb} GB</tr>`)}</table>`,
      'seeders',
    ],
    [
      'with two rows an item',
      `<table class="listing">${each((r) => `<tr><td rowspan="2"><a href="/?cat=1"><span></span></a><td class="desc-top"><a href="${r.magnet}"><span></span></a> <a href="http://files.test/${r.n}.torrent">${r.title}</a><td class="web"><a href="http://group.test/">Website</a> | <a href="details.php?id=${r.n}">Details</a></tr><tr><td class="desc-bot">Authorized: Yes Submitter: <a href="?username=${r.user}">${r.user}</a> | Size: ${r.gb}GB | Date: ${r.iso} 10:00 UTC | Comment: 10 bit<td class="stats">S: <span style="color: red">${r.seeders}</span> L: <span style="color: red">${r.leechers}</span> C: <span>9</span> ID: 77${r.n}</tr>`)}</table>`,
    ],
    [
      'whose headings are icons, with cut names and dates in tooltips',
      `<table><thead>${heads('Category', 'Filename', '<span class="fa fa-thumbs-up" title="Likes"></span>', '', '<span class="fa fa-hdd" title="File size"></span>', '<span class="fa fa-clock"></span>', '<span class="fa fa-arrow-up"></span>', '<span class="fa fa-arrow-down"></span>', '<span class="fa fa-check"></span>')}</thead>${each((r) => `<tr><td><a href="/?id=1"><div>Anime</div></a><td><a class="torrent" href="/torrent/${r.n}"><span title="${r.title}">${r.title.length > 20 ? `${r.title.slice(0, 20)}...` : r.title}</span></a><td>+2<td><a href="/dl/${r.n}"><span></span></a><td>${r.gb} GB<td title="${r.iso} 10:00:00 UTC">some time<td class="text-success">${r.seeders}<td class="text-danger">${r.leechers}<td>900</tr>`)}</table>`,
    ],
    [
      'with ruled lines between its rows and ages without "ago"',
      `<table class="download"><thead>${heads('', 'Download Name', 'Age', 'Type', 'Files', 'Size', 'Se', 'Le')}</thead>${each((r) => `${cells(`<a href="${r.magnet}"><img alt="Magnet Link"></a>`, `<a href="/file/${r.n}/x/" title="${r.title}">${r.title.length > 30 ? `${r.title.slice(0, 30)}..` : r.title}</a>`, `${r.n} days`, 'TV', 3, `${r.gb} GB`, r.seeders, r.leechers)}<tr><td class="d" colspan="8"></td></tr>`)}<tr><td colspan=8><a href="/2/">Next Page ></a></table>`,
    ],
    [
      'with adverts that copy its rows',
      `<table class="table"><thead>${heads('Name', 'Added', 'Size', 'Seeds', 'Peers', 'Health')}</thead>${times(3, (n) => cells(`<a href="http://adverts.test/go${n}">Your search, full version ${n}</a>`, 'Today', '1.9 GB', 9000, 400, ''))}${each((r) => cells(`<div><a href="/torrent/${r.n}/x.html"><b>${r.title}</b></a></div>`, `3/${r.day}/2031`, `${r.gb} GB`, r.seeders.toLocaleString('en'), r.leechers, '<img src="h5.jpg">'))}</table>`,
    ],
    [
      'whose counts are a bar',
      `<table><thead>${heads('', 'Torrent', 'Size', 'Age', '<i class="zqf zqf-peers"></i>')}</thead>${each((r) => cells(`${r.n}.`, `<a href="/${r.slug}-w${r.n}.html">${r.title}</a><div><span title="Audio format">5.1</span> <span>1280x720</span></div>`, `<div class="progress"><div class="progress-bar">${r.gb} GB</div></div>`, `${r.n} days`, `<div class="progress" title="Seeders: ${r.seeders} | Leechers: ${r.leechers}"><div class="progress-bar prog-green">${r.seeders}</div><div class="progress-bar prog-yellow">${r.leechers}</div></div>`))}</table>`,
    ],
    [
      'without headings, with coloured counts',
      `<table>${each((r) => cells(`<a href="/browse/${r.n % 2}">${r.category}</a>`, link(r), 14, `${r.gb} GB`, `<font color="red">${r.leechers}</font>`, `<font color="green"><b>${r.seeders}</b></font>`, `${r.n}d`))}</table>`,
    ],
    [
      'without headings, classes or colours',
      `<table>${each((r) => cells(r.n, link(r), `${r.day} Mar`, `${r.gb} GiB`, r.seeders, r.leechers))}</table>`,
    ],
    [
      'in French, with hidden sort keys',
      `<table class="table"><thead>${heads('Type', 'Nom', 'NFO', 'Comm.', 'Age', 'Taille', 'Compl.', 'Seed', 'Leech')}</thead>${each((r) => cells('<div class="hidden">2184</div><a href="/sub/1"><span></span></a>', link(r), '<a><img></a>', '2 <span class="ico_comment"></span>', `<div class="hidden">${r.time / 1000}</div><span class="ico_clock-o"></span> ${r.n} jours`, `<div class="hidden">${r.size}</div>${comma(r)}Go`, 900, r.seeders.toLocaleString('fr'), r.leechers))}</table>`,
    ],
    [
      'of a private tracker, with images for headings and a table in each name',
      `<table class="torrents"><tr>${['类型', '标题', '<img alt="comments" title="评论数">', '<img alt="time" title="存活时间">', '<img alt="size">', '<img alt="seeders" title="种子数">', '<img alt="leechers">', '<img alt="snatched">', '发布者'].map((word, at) => `<td class="colhead"><a href="?sort=${at}">${word}</a></td>`).join('')}</tr>${each((r) => cells('<a href="?cat=401"><img alt="Movies"></a>', `<table class="torrentname"><tr><td><a title="${r.title}" href="details.php?id=${r.n}&hit=1"><b>${r.title}</b></a> <b>[免费]</b> 剩余时间：<span title="2031-03-25 10:00:00">2天22时</span><br>第4集 中文字幕<td><a href="download.php?id=${r.n}"><img alt="download"></a></table>`, `<a href="comment.php?pid=${r.n}">0</a>`, `<span title="${r.iso} 10:00:00">${r.n}天<br>2时</span>`, `${r.gb}<br>GB`, `<b><a href="details.php?id=${r.n}#seeders">${r.seeders}</a></b>`, r.leechers, 900, '<i>匿名</i>'))}</table>`,
    ],
    [
      'with download and report links before the name',
      `<table id="torrent_table"><tr class="colhead"><td><td>Name / <a href="?order_by=year">Year</a><td>Files<td><a href="?order_by=time">Time</a><td>Size<td><a href="?order_by=snatched"><img src="snatched.png" alt="Snatches"></a><td><a href="?order_by=seeders"><img src="s.png"></a><td><a href="?order_by=leechers"><img src="l.png"></a></tr>${each((r) => cells('<div title="Music"></div>', `<span>[<a href="torrents.php?action=download&id=${r.n}">DL</a> | <a href="reports.php?id=${r.n}">RP</a>]</span> <a href="torrents.php?id=${r.n}">${r.title}</a><div class="tags"><a href="torrents.php?taglist=folk">contemporary.folk</a></div>`, 12, `<span class="time" title="Mar ${r.day} 2031, 10:00">${r.n} days, 2 hours ago</span>`, `${r.gb} GB`, 900, r.seeders.toLocaleString('en'), r.leechers))}</table>`,
    ],
    [
      'whose cells are named by long classes',
      `<table class="data-table">${each((r) => `<tr><td class="list__poster"><a href="/similar/${r.n}"><img alt="Poster"></a><td class="list__overview"><div><a class="list__name" href="/torrents/${r.n}">${r.title}</a><span><a href="/users/${r.user}">${r.user}</a></span></div><td><a href="/torrents/download/${r.n}"><i class="fa-download"></i></a><td class="list__rating"><span>71%</span><td class="list__size"><span>${r.gb}&#x202f;GiB</span><td class="list__seeders"><a href="/torrents/${r.n}/peers"><span>${r.seeders}</span></a><td class="list__leechers">${r.leechers}<td class="list__completed">900<td class="list__age"><time datetime="${r.iso} 10:00:00">${r.n} days ago</time></tr>`)}</table>`,
    ],
    [
      'with the age under the name',
      `<table id="torrents">${heads('Type', 'Name', '<i title="Bookmark"></i>', 'DL', '<i class="fa fa-comments"></i>', 'Size', 'Snatches', '<i class="fa fa-angle-double-up"></i>', '<i class="fa fa-angle-double-down"></i>')}${each((r) => cells('<a href="?5"><img></a>', `<a href="/t/${r.n}">${r.title}</a><div class="sub">7.1 2029 Drama 1080p | ${r.n}.0 days ago by ${r.user}</div>`, '', `<a href="/download.php/${r.n}/x.torrent"><i></i></a>`, 0, `${r.gb} GB`, 900, r.seeders, r.leechers))}</table>`,
    ],
    [
      'in Polish, with both counts under one heading',
      `<table>${heads('Nazwa', 'Rozmiar', 'Dodano', 'S/L')}${each((r) => cells(link(r), `${comma(r)} GB`, r.n === 1 ? 'wczoraj' : `${r.n} dni temu`, `${r.seeders} / ${r.leechers}`))}</table>`,
    ],
    [
      'split into one for each category',
      [0, 1]
        .map(
          (half) =>
            `<h2>Part ${half}</h2><table class="list">${heads('Nombre', 'Fecha', 'Tamaño (GB)', 'Semillas')}${each((r) => (Number(r.n > 3) === half ? cells(link(r), `hace ${r.n} días`, r.gb, r.seeders) : ''))}</table>`,
        )
        .join(''),
    ],
  ])('%s', ([, html, lacks]) => expectRows(inSite(html), lacks))
})

describe('a list', () => {
  test.for([
    [
      'of divisions laid out as a table',
      `<div class="gtable"><div class="gtableheader">${['Type', 'Name', '', 'Uploader', 'Size', 'Views', 'S/L', 'Added'].map((word) => `<div>${word}</div>`).join('')}</div>${each((r) => `<div class="gtablerow">${[`<a href="/list.php?cat=41"><small>TV : Episodes</small></a>`, `<div><a title="${r.title}" href="/torrent/${r.n}/x"><b>${r.title}</b></a></div>`, `<a href="${r.magnet}"><i></i></a>`, `<a href="/profile/${r.user}">${r.user}</a>`, `<span class="badge">${r.gb} GB</span>`, '<font color="orange">88</font>', `<span title="Seeders/Leechers">[<font color="green"><b>${r.seeders}</b></font>/<font color="#ff0000"><b>${r.leechers}</b></font>]</span>`, `<small>${r.day}/03/31 10:00</small>`].map((cell) => `<div class="gtablecell">${cell}</div>`).join('')}</div>`)}</div>`,
    ],
    [
      'of posters',
      `<div class="row">${each((r) => `<div class="movie-wrap"><a href="/movies/${r.slug}" class="movie-link"><figure><img alt="${r.title} download"><figcaption><h4 class="rating">7.1 / 10</h4><h4>Drama</h4><h4>Mystery</h4><span>View Details</span></figcaption></figure></a><div class="movie-bottom"><a href="/movies/${r.slug}" class="movie-title">${r.title}</a><div class="movie-year">2029</div></div></div>`)}</div>`,
      'size seeders date',
    ],
    [
      'of cards with an icon before each figure',
      `<ul class="results">${each((r) => `<li class="card search-result"><div class="info"><h5 class="title">${link(r)}</h5><div><a class="category" href="/search?category=1">Other/Video</a><div class="stats"><div><img alt="Download" src="download.svg">1.2K</div><div><img alt="Size" src="size.svg">${r.gb} GB</div><div><img alt="Seeder" src="seeder.svg"><font color="#0AB49A">${r.seeders}</font></div><div><img alt="Leecher" src="leecher.svg"><font color="#C35257">${r.leechers}</font></div><div><img alt="Date" src="date.svg">Mar ${r.day}, 2031</div></div></div></div><div class="links"><a href="${r.magnet}">Magnet</a></div></li>`)}</ul>`,
    ],
    [
      'of cards with a word after each figure',
      `<div class="space-y-4">${each((r) => `<div class="bg-white rounded-lg p-6"><div class="flex"><div class="flex-1"><h3 class="text-lg">${link(r)}</h3><div class="flex gap-4"><span class="inline-flex"><i class="fas fa-video"></i><span>Video</span></span><span class="inline-flex"><i class="fas fa-download"></i><span>${r.gb} GB</span></span><span class="inline-flex"><i class="fas fa-calendar"></i><span>3/${r.day}/2031</span></span></div><div class="flex gap-4"><span class="inline-flex text-green-600"><i class="fas fa-arrow-up"></i><span class="font-medium">${r.seeders}</span><span>seeders</span></span><span class="inline-flex text-red-600"><i class="fas fa-arrow-down"></i><span class="font-medium">${r.leechers}</span><span>leechers</span></span></div></div><div><a href="${r.magnet}">Magnet</a></div></div></div>`)}</div>`,
    ],
    [
      'of search results with the files in each',
      `<div>${each((r) => `<div class="one_result"><div><div class="torrent_name"><a href="/${r.n}abc/x">${r.title}</a></div></div><div><span class="torrent_files">3</span> files <span class="torrent_size">${r.gb}&nbsp;GB</span> <span class="torrent_age">found ${r.n} days ago</span></div><div class="torrent_excerpt"><div class="fa fa-file">sample.mkv</div><span>20.1 MB</span><br><div class="fa fa-file">notes.txt</div><span>2 KB</span></div><div class="torrent_magnet"><a href="${r.magnet}">magnet:?xt=urn:btih:0123456789abcdef...</a></div></div>`)}</div>`,
      'seeders',
    ],
    [
      'of entries with many mirrors, and counts between arrows',
      `<div id="content">${each((r) => `<div class="home_list_entry"><div class="date" title="Date/time submitted: ${r.day}/03/2031 10:00">10:00</div><div class="size" title="Total file size: ${r.size.toLocaleString('en')} bytes">${r.gb} GB</div><div class="link"><a href="/view/${r.n}">${r.title}</a></div><div class="links"><a href="/storage/${r.n}.torrent">Torrent</a>/<a href="${r.magnet}">Magnet</a> <span title="Seeders: ${r.seeders} / Leechers: ${r.leechers}">[${r.seeders}↑/${r.leechers}↓]</span> | ${times(4, (n) => `<a href="http://host${n}.test/${r.n}">FileHost${n}</a> `)}</div></div>`)}</div>`,
    ],
    [
      'of spans under a line of headings, with leechers first',
      `<div class="inner"><div class="grey_bar"><p>Torrent name</p><span></span><span>Leech</span><span>Seeds</span><span>Size</span></div>${each((r) => `<div class="grey_bar3"><p><img src="i.png">${link(r)}</p><span class="health"><img src="h.jpg"></span><span>${r.leechers}</span><span>${r.seeders}</span><span>${r.gb}&nbsp;GB</span></div>`)}</div>`,
      'date',
    ],
    [
      'of blocks with labelled lines',
      `<table class="lista">${each((r) => `<tr><td><a href="index.php?page=torrents&category=${r.n}"><img></a><td><font><strong><a href="index.php?page=torrent-details&id=${r.n}">${r.title}</a></strong></font><table><tr><td><strong>Added On:</strong> ${r.day}/03/2031<tr><td><strong>Size:</strong> ${r.gb} GB<tr><td><strong>Seeds</strong> ${r.seeders}<tr><td><strong>Leechers</strong> ${r.leechers}<tr><td><strong>Completed</strong> 900</table></tr>`)}</table>`,
    ],
    [
      'of terms and their descriptions',
      `<dl>${each((r) => `<dt>${link(r)}</dt><dd>${r.gb} GB, ${r.seeders} seeders, ${r.leechers} leechers, added ${r.day} March 2031</dd>`)}</dl>`,
    ],
    [
      'of lines with mirrors',
      `<p>${each((r) => `<a href="/get/${r.n}.torrent">${r.title}</a> (<a href="http://one.test/${r.slug}.torrent">mirror 1</a>, <a href="http://two.test/${r.slug}-b.torrent">mirror 2</a>) ${r.gb} GB, ${r.iso}<br>`)}</p>`,
      'seeders',
    ],
  ])('%s', ([, html, lacks]) => expectRows(inSite(html), lacks))
})

describe('a folder', () => {
  const file = (r, width = 99) =>
    `<a href="${encodeURIComponent(r.title)}">${r.title.length > width ? `${r.title.slice(0, width - 3)}..&gt;` : r.title}</a>`
  const sorts = ['Name', 'Last modified', 'Size', 'Description'].map(
    (word) => `<a href="?C=${word[0]};O=A">${word}</a>`,
  )
  test.for([
    [
      'as lines with icons and sort links',
      `<pre><img alt="Icon "> ${sorts.join('   ')}<hr><img alt="[PARENTDIR]"> <a href="/pub/">Parent Directory</a>      -   \n${each((r) => `<img src="/icons/unknown.gif" alt="[   ]"> ${file(r, 23)} ${r.iso} 10:00  ${r.gb}G  `)}\n<hr></pre>`,
    ],
    [
      'as a table with sort links',
      `<table>${heads('<img alt="[ICO]">', ...sorts)}<tr><th colspan=5><hr></tr>${cells('<img>', '<a href="/pub/">Parent Directory</a>', '&nbsp;', ' - ', '')}${each((r) => cells('<img alt="[   ]">', file(r, 23), `${r.day}-Mar-2031 10:00  `, `${r.gb}G`, 'A long description of what this file holds'))}</table>`,
    ],
    [
      'as lines with exact bytes',
      `<pre><a href="../">../</a>\n${each((r) => `${file(r, 30)} ${r.day}-Mar-2031 10:00          ${r.size}`)}\n</pre>`,
    ],
    [
      'as a table with the year first',
      `<div class="list"><table><thead>${heads('Name', 'Last Modified', 'Size', 'Type')}</thead>${cells('<a href="../">..</a>/', '', '- ', 'Directory')}${each((r) => cells(file(r), `2031-Mar-${r.day} 10:00:00`, `${r.gb}G`, 'application/octet-stream'))}</table></div>`,
    ],
    [
      'as a table with icons in its links',
      `<header><h1><a href="/">/</a><a href="../">pub</a></h1></header><table><thead>${heads('', '<a href="?sort=name">Name</a>', '<a href="?sort=size">Size</a>', '<a href="?sort=time">Modified</a>')}</thead>${cells('', '<a href=".."><svg></svg><span class="goup">Up</span></a>', '&mdash;', '&mdash;')}${each((r) => cells('', `<a href="./${encodeURIComponent(r.title)}"><svg class="icon-file"></svg>\n<span class="name">${r.title}</span></a>`, `<div class="sizebar"><div class="sizebar-text">${r.gb} GiB</div></div>`, `<time datetime="${r.iso}T10:00:00Z">03/${r.day}/2031 10:00:00 AM +00:00</time>`))}</table>`,
    ],
    [
      'as lines that end with the name',
      `<pre><A HREF="/pub/">[To Parent Directory]</A><br><br>${each((r) => ` 3/${r.day}/2031 10:00 AM   ${r.size} ${file(r)}<br>`).replaceAll('\n', '')}</pre>`,
    ],
    [
      'as lines with dates in full',
      `<pre>${each((r) => `     Friday, March ${r.day}, 2031  1:05 PM   ${r.size} ${file(r)}<br>`).replaceAll('\n', '')}</pre>`,
    ],
    [
      'as a plain list',
      `<ul><li><a href="/pub/"> Parent Directory</a></li>${each((r) => `<li>${file(r)}</li>`)}</ul>`,
      'size date',
    ],
  ])('%s', ([, html, lacks]) => expectRows(`<h1>Index of /pub/list</h1>${html}`, `seeders ${lacks}`))
})

describe('a less regular page', () => {
  const ago = (r) => `${r.n} days ago`
  test.for([
    [
      'with a list of spans',
      `<ol id="torrents"><li class="list-header"><span>Category</span><span>Name</span><span>Uploaded</span><span>&nbsp;</span><span>Size</span><span>SE</span><span>LE</span><span>ULed by</span></li>${each((r) => `<li class="list-entry"><span class="item-type"><a href="/search.php?q=category:200">Video</a> &gt; <a href="/search.php?q=category:205">TV</a></span><span class="item-name item-title"><a href="/description.php?id=${r.n}">${r.title}</a></span><span class="item-uploaded"><label title="x">${r.iso}</label></span><span class="item-icons"><a href="${r.magnet}"><img></a></span><span class="item-size">${r.gb}&nbsp;GiB<input type="hidden" value="1"></span><span class="item-seed">${r.seeders}</span><span class="item-leech">${r.leechers}&nbsp;</span><span class="item-user"><a href="/search.php?q=user:${r.user}">${r.user}</a></span></li>`)}</ol>`,
    ],
    [
      'with a table for each item',
      `<div id="results">${each((r) => `<table width="100%"><tr><td colspan=4><b><a href="/d/${r.n}">${r.title}</a></b></tr><tr><td>Größe: ${comma(r)} GB<td>Seeder: ${r.seeders.toLocaleString('de')}<td>Leecher: ${r.leechers}<td>vor ${r.n} Tagen</tr></table>`)}</div>`,
    ],
    [
      'with a body for each row, and a hidden row of details',
      `<table><thead>${heads('Title', 'Size', 'Seeds', 'Leechs', 'Date')}</thead>${each((r) => `<tbody>${cells(link(r), `${r.gb} GB`, r.seeders, r.leechers, `${r.day}-03-2031`)}<tr style="display:none"><td colspan=5>sample.mkv 20 MB <a href="/files/${r.n}">Show every file in this torrent</a></tr></tbody>`)}</table>`,
    ],
    [
      'with its headings in a table of their own',
      `<table>${heads('Name', 'Files', 'Size', 'S', 'L', 'Added')}</table><table class="rows">${each((r) => cells(link(r), 3, `${r.gb} GB`, r.seeders, r.leechers, ago(r)))}</table>`,
    ],
    [
      'with the day as a heading above its rows',
      `<table>${heads('Name', 'Size', 'Seeds')}${each((r) => `<tr><td colspan=3>Added on <b>${r.day} March 2031</b></tr>${cells(link(r), `${r.gb} GB`, r.seeders)}`)}</table>`,
    ],
    [
      'with a top list in the same markup',
      `<div class="box"><table>${times(5, (n) => cells(`<a href="/torrent/80${n}/x">Popular.Film.${n}.1080p</a>`, '2 GB'))}</table></div><div class="box"><table>${heads('Name', 'Date', 'Size', 'Seeds', 'Peers')}${each((r) => cells(link(r), ago(r), `${r.gb} GB`, r.seeders, r.leechers))}</table></div>`,
    ],
    [
      'with sponsored rows that stay on the site',
      `<table>${heads('Name', 'Date', 'Size', 'Seeds', 'Peers')}${times(2, (n) => cells(`<a rel="nofollow" href="/out.php?n=${n}">Your search [FULL VERSION ${n}]</a> <small>Sponsored</small>`, 'Today', '2 GB', 9000, 20))}${each((r) => cells(link(r), ago(r), `${r.gb} GB`, r.seeders, r.leechers))}</table>`,
    ],
    [
      'with badges and marked words in its names',
      `<table>${heads('Torrent', 'Uploaded', 'Size', '▲', '▼')}${each((r) => cells(`<a href="/t/${r.n}">${r.title.replace(/^(\W?\w+)/, '<mark>$1</mark><wbr>')} ${r.n < 3 ? '<span class="badge">NEW</span>' : ''}</a>`, `${r.n} d. ago`, `${r.gb} Gb`, r.seeders, r.leechers))}</table>`,
    ],
    [
      'with headlines and a line of figures',
      `<div class="col">${each((r) => `<div><h5><a title="${r.title}" href="/magnet/${r.n}x">${r.title}</a></h5><ul><li>film.mkv <span>1.1GB</span></li></ul><span class="cpill">Video</span><span>Create Time:&nbsp;<b>${r.iso}</b></span><span>Files:&nbsp;<b>3</b></span><span>Total Size:<b class="cpill red-pill">${r.gb}GB</b></span><span>Seeders:&nbsp;<b id="seeders">${r.seeders}</b></span><span>Leechers:&nbsp;<b>${r.leechers}</b></span></div>`)}</div>`,
    ],
    [
      'with posts',
      `<main>${each((r) => `<article><header><h1 class="entry-title"><a href="/${r.slug}/">${r.title}</a></h1><div class="entry-meta"><a href="/${r.slug}/"><time datetime="${r.iso}T10:00:00+03:00">${r.day}/03/2031</time></a> <a href="/author/kelp/">kelp</a> <a href="/${r.slug}/#comments">31 Comments</a></div></header><p>First shown on 3 May 2029.<br>Size: <strong>${r.gb} GB</strong></p><ul><li><a href="http://other.test/torrent/${r.n}/">A tracker</a> | [<a href="${r.magnet}">magnet</a>]</li><li><a href="http://host.test/${r.n}">Filehoster: a quick one</a></li></ul></article>`)}</main>`,
      'seeders',
    ],
    [
      'with a tracker’s own statistics',
      `<table>${heads('info hash', 'torrent name', 'size', 'complete', 'downloading', 'downloaded', 'transferred')}${each((r) => cells(`<code>${String(r.n).repeat(40)}</code>`, `<a href="/file?info_hash=${r.n}">${r.title}</a>`, `${r.gb}GiB`, r.seeders, r.leechers, 900, '3.2TiB'))}</table>`,
      'date',
    ],
    [
      'with file names beside longer descriptions',
      `<table>${heads('Torrent', 'Description', 'Size', 'Date')}${each((r) => cells(`<a href="/torrents/${r.n}.torrent">${r.title}.torrent</a>`, `A live image for desktops, edition ${r.n}, with all that it needs`, `${r.gb}GB`, r.iso))}</table>`,
      'seeders',
    ],
    [
      'with a forum’s topics',
      `<table class="forum">${heads('', 'Темы', 'Торрент', 'Ответов', 'Посл. сообщение')}${each((r) => `<tr><td><img><td><div class="torTopic"><a href="viewtopic.php?t=${r.n}" class="tt-text">${r.title}</a> <span class="topicPG">[ Стр.: <a href="viewtopic.php?t=${r.n}&start=30">2</a> ]</span></div><div class="topicAuthor"><a href="profile.php?u=${r.n}">${r.user}</a></div><td><div><span class="seedmed" title="Seeders"><b>${r.seeders}</b></span> | <span class="leechmed"><b>${r.leechers}</b></span></div><div><a href="dl.php?t=${r.n}">${r.gb}&nbsp;GB</a></div><td><p><span title="Ответов">12</span></p><td><p>${r.iso} 10:00</p><p><a href="profile.php?u=9">tern</a></p></tr>`)}</table>`,
    ],
    [
      'in Japanese',
      `<table>${heads('カテゴリ', 'ファイル名', 'サイズ', '登録日', 'シーダー', 'リーチャー')}${each((r) => cells('アニメ', link(r), `${r.gb}ＧＢ`, `3月${r.day}日 10:00`, r.seeders, r.leechers))}</table>`,
    ],
    [
      'in a language without known headings',
      `<table>${heads('Nimi', 'Lisätty', 'Koko', 'Jakajat', 'Lataajat')}${each((r) => cells(link(r), `${r.n} päivää sitten`, `${comma(r)} Gt`, r.seeders, r.leechers))}</table>`,
    ],
    [
      'with rows that are links',
      `<div class="list">${each((r) => `<a class="row" href="/t/${r.n}"><div>${r.title}</div><div>${r.gb} GB</div><div class="text-green">${r.seeders}</div><div class="text-red">${r.leechers}</div><div>${ago(r)}</div></a>`)}</div>`,
    ],
    [
      'with each fact again for small screens',
      `<table><thead>${heads('Name', 'Size', 'Seeders', 'Leechers', 'Added')}</thead>${each((r) => `${cells(`${link(r)}<div class="d-md-none">${r.gb} GB · S:${r.seeders} L:${r.leechers}</div>`, `${r.gb} GB`, r.seeders, r.leechers, `<span data-toggle="tooltip" data-original-title="${r.iso} 10:00">${r.n}d</span>`)}`)}<tr><td colspan=5><a href="?p=2">Older torrents</a></tr></table>`,
    ],
    [
      'with bare headlines and paragraphs',
      `<div class="text">${each((r) => `<h3>${link(r)}</h3><p>Uploaded ${r.day} Mar 2031 by ${r.user}</p><p>${r.gb} GB | Seeds ${r.seeders} | Peers ${r.leechers}</p>`)}</div>`,
    ],
    [
      'with a show’s link before each release',
      `<table>${heads('Show', 'Release', 'Size', 'Released', 'Seeds')}${each((r) => cells(`<a href="/shows/${r.n}/">The long name of show number ${r.n}</a>`, `<a href="/ep/${r.n}/">${r.title}</a>`, `${r.gb} GB`, `${r.n}d 2h`, `<font color="green">${r.seeders}</font>`))}</table>`,
    ],
    [
      'with sizes in the icon’s cell and no dates',
      `<table class="table"><thead>${heads('Nom du torrent', 'Poids', '<img src="/img/up.jpg">', '<img src="/img/down.jpg">')}</thead>${each((r) => cells(`<i class="fa fa-video"></i> <a href="/torrent/${r.n}" title="Télécharger ${r.title}"><div class="maxi">${r.title}</div></a>`, `${r.gb}Go`, `<span class="seed_ok">${r.seeders} <img src="/img/up.jpg"></span>`, `${r.leechers} <img src="/img/down.jpg">`))}</table>`,
      'date',
    ],
    [
      'with lines as a shell lists them',
      `<pre>${each((r) => `-rw-r--r--  1 ftp  ftp  ${r.size} Mar ${r.day} 10:00 <a href="${encodeURIComponent(r.title)}">${r.title}</a>`)}</pre>`,
      'seeders',
    ],
  ])('%s', ([, html, lacks]) => expectRows(inSite(html), lacks))
})

describe('a page with distractions', () => {
  const ago = (r) => `${r.n} days ago`
  const usual = heads('Name', 'Added', 'Size', 'Seeds', 'Leeches')
  const usualRow = (r) => cells(link(r), ago(r), `${r.gb} GB`, r.seeders, r.leechers)
  test.for([
    [
      'a wrapper that is named after its sidebar',
      `<div class="layout sidebar"><table>${usual}${each(usualRow)}</table></div>`,
    ],
    ['a header that is never closed', `<header><h1>Harbor</h1><table>${usual}${each(usualRow)}</table>`],
    [
      'a long forum list beside it',
      `<table class="forums">${times(40, (n) => cells(`<a href="/forum.php?f=${n}">Talk about subject number ${n}</a>`, n * 3, n * 9, '2031-03-01 10:00'))}</table><table class="t">${usual}${each(usualRow)}</table>`,
    ],
    [
      'headings again at its foot, and page numbers',
      `<table>${usual}${each(usualRow)}${cells('<a href="?sort=name">Name</a>', '<a href="?sort=added">Added</a>', 'Size', 'Seeds', 'Leeches')}<tr><td colspan=5><a href="?p=2">2</a> <a href="?p=3">3</a> <a href="?p=2">Next page</a></tr></table>`,
    ],
    [
      'a size for the traffic before the size',
      `<table>${heads('Name', 'Traffic', 'Speed', 'Size', 'Last seen', 'Added', 'Seeds')}${each((r) => cells(link(r), '12 TB', '3 MB/s', `${r.gb} GB`, '2 minutes ago', r.iso, r.seeders))}</table>`,
    ],
    [
      'a label in each cell',
      `<table>${each((r) => `<tr><td><div><a href="/${r.slug}-${r.n}/"><b>${r.title}</b></a><div class="related-posted">Posted by <a href="/user/${r.user}/">${r.user}</a> in <a href="/tv/">TV</a></div></div><td><div class="add-block-wrapper"><span class="add-block">Size</span> <span>${r.gb} GB</span></div><td><span class="add-block">Files</span> <span>3</span><td><span class="add-block">Age</span> <span title="${r.day} March 2031">${ago(r)}</span><td><span class="add-block">Seeds</span> <span class="text-success">${r.seeders}</span><td><span class="add-block">Leechs</span> <span>${r.leechers}</span></tr>`)}</table>`,
    ],
    [
      'peers as words in one cell',
      `<table>${heads('Torrent', 'Size', 'Peers', 'Date')}${each((r) => cells(link(r), `${r.gb} GB`, `${r.seeders}:${r.leechers}`, `${r.iso}`))}</table>`,
    ],
    [
      'a file list that unfolds in each row',
      `<table>${usual}${each((r) => cells(`${link(r)}<div style="display:none"><table>${times(3, (n) => cells(`part${n}.rar`, '50 MB'))}</table></div>`, ago(r), `${r.gb} GB`, r.seeders, r.leechers))}</table>`,
    ],
    [
      'a name that is no link, and a link to its details',
      `<table>${heads('Name', 'Size', 'Seeds', 'Date', '')}${each((r) => cells(r.title, `${r.gb} GB`, r.seeders, r.iso, `<a href="/t/${r.n}">View on site</a>`))}</table>`,
    ],
    [
      'a name that is no link, without headings',
      `<table>${each((r) => cells(`<a href="/browse/${r.n % 2}">${r.category}</a>`, r.title, `${r.gb} GB`, r.iso, `<a href="${r.magnet}">Open in client</a>`))}</table>`,
      'seeders',
    ],
    [
      'an uploader in the name’s own markup',
      `<ul>${each((r) => `<li><a href="/d/${r.n}">${r.title}</a> by <a href="/~${r.user}">${r.user}</a> (${r.gb} GB, S ${r.seeders}, L ${r.leechers}) ${r.day}.03.31</li>`)}</ul>`,
    ],
    [
      'a date in two elements, and a weekday',
      `<table>${heads('Date', 'Name', 'Size', 'Seeders')}${each((r) => cells(`<span>Mon</span> <b>${r.day}</b> <i>Mar</i><br><small>2031</small>`, link(r), `${r.gb} GB`, r.seeders))}</table>`,
    ],
    [
      'the time before the date',
      `<table>${heads('Type', 'Name', 'Files', 'Comm.', 'Added', 'TTL', 'Size', 'Snatched', 'Seeders', 'Leechers')}${each((r) => cells('', `<a href="details.php?id=${r.n}"><b>${r.title}</b></a>`, 3, 0, `<nobr>10:00:00<br>${r.day}-03-2031</nobr>`, '600<br>hours', `${r.gb}<br>GB`, '9<br>times', `<b><a href="details.php?id=${r.n}&toseeders=1"><font color="#ff0000">${r.seeders}</font></a></b>`, r.leechers))}</table>`,
    ],
    [
      'terms and values in each card',
      `<section>${each((r) => `<article><h2>${link(r)}</h2><dl><dt>Files<dd>3<dt>Leechers<dd>${r.leechers}<dt>Seeders<dd>${r.seeders}<dt>Size<dd>${r.gb} GB<dt>Added<dd>${ago(r)}</dl></article>`)}</section>`,
    ],
    [
      'drawn icons, and utility classes with digits',
      `<div class="mt-4">${each((r) => `<div class="p-2"><a class="text-blue-500" href="/t/${r.n}">${r.title}</a><div class="flex"><span><svg class="lucide lucide-hard-drive size-4"></svg>${r.gb} GB</span><span><svg class="lucide lucide-arrow-up size-4"></svg>${r.seeders}</span><span><svg class="lucide lucide-arrow-down size-4"></svg>${r.leechers}</span><span>${r.n}d ago</span></div></div>`)}</div>`,
    ],
    [
      'a form around each row’s cells',
      `<table><tr><td>Nome<td>Dimensione<td>Data<td>S<td>L<td>C</tr>${each((r) => `<tr><form action="/t"><td><a class="tab" href="/torrent/${r.n}/x">${r.title}</a><td><font size="-2">${r.gb} GB</font><td>${r.day}.03.31<td><font color="#00CC00">${r.seeders}</font><td>${r.leechers}<td>n/a</td></form></tr>`)}</table>`,
    ],
    [
      'a folder as a list of links that hold their facts',
      `<ul id="files"><li class="header"><span>Name</span><span>Size</span><span>Modified</span></li><li><a href="/pub" title=".."><span class="name">..</span></a></li>${each((r) => `<li><a href="/pub/list/${encodeURIComponent(r.title)}" title="${r.title}"><span class="name">${r.title}</span><span class="size">${r.size}</span><span class="date">3/${r.day}/2031 10:00:00 AM</span></a></li>`)}</ul>`,
      'seeders',
    ],
    [
      'a folder with arrows to sort by',
      `<table id="list"><thead><tr><th><a href="?C=N&O=A">File Name</a>&nbsp;<a href="?C=N&O=D">&nbsp;↓&nbsp;</a><th><a href="?C=S&O=A">File Size</a> ↓<th><a href="?C=M&O=A">Date</a> ↓</thead>${cells('<a href="../">Parent directory/</a>', '-', '-')}${each((r) => cells(`<a href="${encodeURIComponent(r.title)}" title="${r.title}">${r.title}</a>`, `${r.gb} GiB`, `2031-Mar-${r.day} 10:00`))}</table>`,
      'seeders',
    ],
    [
      'a folder with dates as in mail',
      `<table><tr><td><strong>Filename</strong><td><strong>Size</strong><td><strong>Last Modified</strong></tr>${each((r) => cells(`&nbsp;&nbsp;<a href="/pub/list/${encodeURIComponent(r.title)}"><tt>${r.title}</tt></a>`, `<tt>${r.size / 1024}.0 kb</tt>`, `<tt>${new Date(r.time).toUTCString()}</tt>`))}</table>`,
      'seeders',
    ],
    [
      'a title that is only a picture’s',
      `<div class="grid">${each((r) => `<div class="item"><a href="/film/${r.n}"><img src="${r.n}.jpg" alt="${r.title}"></a><span>HDRip</span><span>${r.gb} GB</span><span>${r.day}-03-2031</span></div>`)}</div>`,
      'seeders',
    ],
  ])('%s', ([, html, lacks]) => expectRows(inSite(html), lacks))
})
