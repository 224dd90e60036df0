"""A peer on 127.0.0.1 that shares no code with Weir. seeder.ts describes the protocol."""

import json
import sys
import time

import libtorrent as lt

session = lt.session({
    "listen_interfaces": "127.0.0.1:0",
    "enable_dht": False,
    "enable_lsd": False,
    "enable_upnp": False,
    "enable_natpmp": False,
    "enable_incoming_utp": False,
    "enable_outgoing_utp": False,
    # Every peer here has the same address, and the tracker lists the seeder to itself.
    "allow_multiple_connections_per_ip": True,
    "seeding_outgoing_connections": False,
    # A magnet's peer has no pieces to show yet, and must not be dropped as having nothing to trade.
    "close_redundant_connections": False,
    "connections_limit": 2000,
    "listen_queue_size": 512,
    "unchoke_slots_limit": -1,
    "tick_interval": 100,
    **json.loads(sys.argv[1]),
})
handles = {}


def port():
    while not session.listen_port():
        time.sleep(0.01)
    return session.listen_port()


def add(torrent_file, data_dir, flags):
    params = lt.add_torrent_params()
    params.ti = lt.torrent_info(torrent_file)
    params.save_path = data_dir
    # Replaces the default flags, under which all but a few torrents would wait in a queue.
    params.flags = flags
    handles[str(params.ti.info_hash())] = session.add_torrent(params)


def seed(torrent_file, data_dir):
    add(torrent_file, data_dir, lt.torrent_flags.seed_mode | lt.torrent_flags.disable_pex)


def fetch(torrent_file, data_dir):
    add(torrent_file, data_dir, lt.torrent_flags.update_subscribe)


def fetch_magnet(magnet, data_dir):
    params = lt.parse_magnet_uri(magnet)
    params.save_path = data_dir
    params.flags = lt.torrent_flags.update_subscribe
    handles[str(params.info_hash)] = session.add_torrent(params)


def is_whole(info_hash):
    return handles[info_hash].status().is_seeding


def limit_upload(bytes_per_second):
    # The session's own limit exempts local peers.
    local = lt.session.local_peer_class_id
    session.set_peer_class(local, {**session.get_peer_class(local), "upload_limit": int(bytes_per_second)})


def uploaded(info_hash):
    return handles[info_hash].status().total_payload_upload


def dial(info_hash, peer_port):
    session.apply_settings({"seeding_outgoing_connections": True, "min_reconnect_time": 1, "max_failcount": 30})
    handles[info_hash].connect_peer(("127.0.0.1", peer_port))


calls = {
    "port": port,
    "dial": dial,
    "seed": seed,
    "fetch": fetch,
    "fetchMagnet": fetch_magnet,
    "isWhole": is_whole,
    "limitUpload": limit_upload,
    "uploaded": uploaded,
}

for line in sys.stdin.buffer:
    name, *args = json.loads(line)
    try:
        answer = {"result": calls[name](*args)}
    except Exception as error:
        answer = {"error": repr(error)}
    print(json.dumps(answer), flush=True)
