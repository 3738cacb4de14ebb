"""A slow link between two network interfaces, `near` and `far`, for kernels that lack netem.

Holds each IP packet for the milliseconds given as the argument. After the line `cut` on stdin it
loses every packet in silence, until `restore`. It echoes each command, and ends with stdin.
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
    in_flight: deque[tuple[float, int, bytes]] = deque()
    is_cut = True
    while True:
        wait = max(0, in_flight[0][0] - time.monotonic()) if in_flight else None
        readable, _, _ = select.select([sys.stdin, near, far], [], [], wait)
        if sys.stdin in readable:
            command = sys.stdin.readline().strip()
            if not command:
                return
            is_cut = command == "cut"
            in_flight.clear()
            print(command, flush=True)
        for source, target in (near, far), (far, near):
            if source in readable:
                packet = os.read(source, 65536)
                if not is_cut:
                    in_flight.append((time.monotonic() + delay, target, packet))
        while in_flight and in_flight[0][0] <= time.monotonic():
            _, target, packet = in_flight.popleft()
            os.write(target, packet)


carry(int(sys.argv[1]) / 1000)
