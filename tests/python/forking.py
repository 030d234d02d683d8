"""Forks several times while a thread compiles for the first time. Each child compiles too."""

import os
import signal
import sys
import threading

import muster

SHORT = "play 3 turns\ntrack hits = 0\nrule firing { hits += d6 }\nmeasure total = hits\n"
LONG = SHORT + "".join(f"define d{n}x = {n} + 1 + 2\n" for n in range(1000))


def play(text: str) -> None:
    muster.compile(text=text).simulate(100, engine=sys.argv[1], threads=1)


worker = threading.Thread(target=play, args=[LONG if sys.argv[1] == "interpreter" else SHORT])
worker.start()
children = []
while worker.is_alive() and len(children) < 8:
    worker.join(0.025)
    if (child := os.fork()) == 0:
        signal.alarm(120)
        play(SHORT)
        os._exit(0)
    children.append(child)
sys.exit(sum(os.waitpid(child, 0)[1] != 0 for child in children))
