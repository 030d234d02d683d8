"""How much does the number of red cards matter to a flank march?

python3 sweep_and_plot.py flank_march.png
"""

import sys

from matplotlib.figure import Figure

import muster

SCENARIO = """
ruleset "A flank march" extends "meg/flank_marches"
sides Attacker, Defender
play 10 turns
General Ally { side = Attacker, rank = ally_general }
March "Left hook" { general = Ally, card = left }
Group Contingent { general = Ally, troops = cavalry, march = "Left hook" }
"""


def main(picture: str) -> None:
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    for values, results in muster.compile(text=SCENARIO).sweep({"red_cards": (4, 6, 8, 10)}):
        red_cards, odds = values["red_cards"], results.to_frame()
        arrivals = odds[odds.measure == "arrival"].dropna(subset="value")
        axes.plot(arrivals.value, 100 * arrivals.cumulative, "o-", label=f"{red_cards} red cards")
        print(f"{red_cards} red cards: on by turn 10 in {arrivals.cumulative.max():.1%} of games")
    axes.set(xlabel="Turn", ylabel="Games in which it has arrived (%)", ylim=(0, 100))
    axes.set_title("A flank march of cavalry")
    axes.legend()
    figure.savefig(picture)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "flank_march.png")
