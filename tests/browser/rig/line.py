"""A slow line between two network interfaces, `near` and `far`, for kernels that lack netem.

Holds each IP packet for the milliseconds given as the argument. After the line `cut` on stdin it
loses every packet in silence, until `mend`. It repeats each line once it holds, and ends with stdin.
"""

import fcntl
import os
import select
import struct
import sys
import time
from collections import deque

# From linux/if_tun.h.
TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000


def interface(name: str) -> int:
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TUN | IFF_NO_PI))
    return device


def carry(delay: float) -> None:
    near, far = interface("near"), interface("far")
    under_way: deque[tuple[float, int, bytes]] = deque()
    is_cut = True
    while True:
        wait = max(0, under_way[0][0] - time.monotonic()) if under_way else None
        readable, _, _ = select.select([sys.stdin, near, far], [], [], wait)
        if sys.stdin in readable:
            order = sys.stdin.readline().strip()
            if not order:
                return
            is_cut = order == "cut"
            under_way.clear()
            print(order, flush=True)
        for source, target in (near, far), (far, near):
            if source in readable:
                packet = os.read(source, 65536)
                if not is_cut:
                    under_way.append((time.monotonic() + delay, target, packet))
        while under_way and under_way[0][0] <= time.monotonic():
            _, target, packet = under_way.popleft()
            os.write(target, packet)


carry(int(sys.argv[1]) / 1000)
